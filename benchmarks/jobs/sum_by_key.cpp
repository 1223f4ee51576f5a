// key<TAB>amount: the total of each key.
#include <mapfold/mapfold.hpp>

using namespace mapfold;

constexpr auto job = columns<std::string_view, std::int64_t>() | map | combine<Sum> | reduce;

int main(int argc, char** argv) { return run_main(job, argc, argv); }
