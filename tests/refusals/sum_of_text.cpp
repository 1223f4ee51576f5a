// expect: Sum needs numbers
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
inline constexpr auto job = columns<int, std::string_view>() | map | combine<Sum> | reduce;
#else
inline constexpr auto job = columns<int, double>() | map | combine<Sum> | reduce;
#endif
