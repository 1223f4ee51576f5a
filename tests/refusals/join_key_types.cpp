// expect: the sides of a join have different key types
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job = join(columns<int, int>() | map, columns<long, int>() | map) | reduce;
#else
[[maybe_unused]] constexpr auto job = join(columns<long, int>() | map, columns<long, int>() | map) | reduce;
#endif
