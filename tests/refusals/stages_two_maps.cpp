// expect: a second map must follow combine or reduce
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job = columns<std::string_view, int>() | map | map;
#else
[[maybe_unused]] constexpr auto job = columns<std::string_view, int>() | map | reduce | map;
#endif
