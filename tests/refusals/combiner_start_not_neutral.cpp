// expect: mapfold: this combiner breaks identity
// expect: f([-8]) = 0
// A maximum that starts at 0 is wrong where every value is negative.
#include <mapfold/job.hpp>

#include <algorithm>

using namespace mapfold;

template <int Start>
constexpr int largest(std::span<const int> values) {
    return std::max(Start, std::ranges::max(values));
}

#ifdef MISTAKE
constexpr auto combiner = largest<0>;
#else
constexpr auto combiner = largest<std::numeric_limits<int>::min()>;
#endif

[[maybe_unused]] constexpr auto job = columns<std::string_view, int>() | map | combine<combiner> | reduce;
