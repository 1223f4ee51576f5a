// expect: group cuts only a pair, a tuple, a struct or tab-separated text
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
using Key = std::array<int, 2>;
#else
using Key = std::tuple<int, int>;
#endif

[[maybe_unused]] constexpr auto job =
    map([](int a, int b) { return std::pair{Key{a, b}, 1}; }) | group<KeyField<1>>;
