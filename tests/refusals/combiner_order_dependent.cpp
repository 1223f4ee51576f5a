// expect: mapfold: this combiner is not commutative
// expect: plum
// expect: use a plain reduce
// Which of two equally long words is kept depends on their order.
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
constexpr auto combiner = [](auto a, auto b) { return b.size() > a.size() ? b : a; };
#else
constexpr auto combiner = [](auto a, auto b) {
    return std::pair(b.size(), b) > std::pair(a.size(), a) ? b : a;
};
#endif

[[maybe_unused]] constexpr auto job =
    columns<std::string_view, std::string_view>() | map | combine<combiner> | reduce;
