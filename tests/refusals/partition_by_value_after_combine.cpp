// expect: a partitioner that reads the value cannot follow combine
#include <mapfold/job.hpp>

using namespace mapfold;

constexpr auto by_sign = [](std::string_view, int value, std::size_t) { return value < 0 ? 0 : 1; };

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job =
    columns<std::string_view, int>() | map | combine<Sum> | partition<by_sign>;
#else
[[maybe_unused]] constexpr auto job = columns<std::string_view, int>() | map | partition<by_sign>;
#endif
