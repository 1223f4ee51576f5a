// For each kind of weather: how many days had it, and the mean and variance of their highest temperature.
// The input is any CSV file with the columns `weather` and `temp_max`.
#include <mapfold/mapfold.hpp>

using namespace mapfold;

// [job]
constexpr auto by_weather = csv<Column<"weather", std::string_view>, Column<"temp_max", double>> | map
    | combine<Count, Mean, Variance> | reduce;
// [/job]

int main(int argc, char** argv) { return run_main(by_weather, argc, argv); }
