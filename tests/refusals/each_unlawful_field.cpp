// expect: field 2:
// expect: not associative:
#include <mapfold/job.hpp>

using namespace mapfold;

constexpr auto sale = [](int store, int items, double price) {
    return std::pair(store, std::pair(items, price));
};

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job =
    map(sale) | combine<Each<Sum, [](double a, double b) { return (a + b) / 2; }>>;
#else
[[maybe_unused]] constexpr auto job = map(sale) | combine<Each<Sum, Mean>>;
#endif
