// expect: a source must be followed by map
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job = columns<int, int>() | combine<Max> | reduce;
#else
[[maybe_unused]] constexpr auto job = columns<int, int>() | map | combine<Max> | reduce;
#endif
