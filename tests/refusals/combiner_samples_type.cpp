// expect: samples() must return a range of the values' type
// The samples are not values.
#include <mapfold/job.hpp>

using namespace mapfold;

constexpr auto add = [](int a, int b) { return a + b; };

#ifdef MISTAKE
constexpr auto combiner = sampled_on<add, [] { return 5; }>;
#else
constexpr auto combiner = sampled_on<add, [] { return std::array{5}; }>;
#endif

[[maybe_unused]] constexpr auto job = columns<std::string_view, int>() | map | combine<combiner> | reduce;
