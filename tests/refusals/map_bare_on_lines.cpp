// expect: put columns<Key, Value>() before it
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job = lines | map | combine<Max>;
#else
[[maybe_unused]] constexpr auto job = columns<int, int>() | map | combine<Max>;
#endif
