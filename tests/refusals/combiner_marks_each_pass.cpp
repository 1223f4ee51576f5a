// expect: mapfold: this combiner is not associative
// expect: f([10, 20, 60]) = 91
// expect: f([10, f([20, 60])]) = 92
// The answer would show how often the combiner ran.
#include <mapfold/job.hpp>

#include <numeric>

using namespace mapfold;

#ifdef MISTAKE
constexpr auto combiner = [](auto values) { return std::accumulate(values.begin(), values.end(), 1); };
#else
constexpr auto combiner = [](auto values) { return std::accumulate(values.begin(), values.end(), 0); };
#endif

[[maybe_unused]] constexpr auto job = columns<std::string_view, int>() | map | combine<combiner> | reduce;
