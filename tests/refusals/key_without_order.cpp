// expect: a key needs an order
#include <mapfold/job.hpp>

#include <set>
#include <unordered_set>

using namespace mapfold;

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job =
    map([](int x) { return std::pair{std::unordered_set{x}, 1}; }) | combine<Sum>;
#else
[[maybe_unused]] constexpr auto job = map([](int x) { return std::pair{std::set{x}, 1}; }) | combine<Sum>;
#endif
