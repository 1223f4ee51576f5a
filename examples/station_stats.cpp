// The lowest, mean and highest reading of each station, from lines such as "Hamburg;12.0".
#include <mapfold/mapfold.hpp>
using namespace mapfold;

// [job]
constexpr auto station_stats =
    columns<std::string_view, double>(';') | map | combine<Min, Mean, Max> | reduce;
// [/job]

int main(int argc, char** argv) { return run_main(station_stats, argc, argv); }
