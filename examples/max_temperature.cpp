// The hottest reading of each station in each year.
// [job]
#include <mapfold/mapfold.hpp>
using namespace mapfold;

// station, year, temperature: the last column is the value, the others are the key
constexpr auto hottest =
    columns<std::string_view, int, double>('\t') | map | combine<Max> | partition<KeyField<1, 2>> | reduce;

int main(int argc, char** argv) { return run_main(hottest, argc, argv); }
// [/job]
