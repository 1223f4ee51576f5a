// expect: each side of | must be a stage
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job = columns<int, int>() | map | reduce<Sum>;
#else
[[maybe_unused]] constexpr auto job = columns<int, int>() | map | combine<Sum>;
#endif
