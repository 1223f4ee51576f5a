// year<TAB>temperature: the highest of each year.
#include <mapfold/mapfold.hpp>

using namespace mapfold;

constexpr auto job = columns<int, int>() | map | combine<Max> | reduce;

int main(int argc, char** argv) { return run_main(job, argc, argv); }
