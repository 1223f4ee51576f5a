// expect: after combine the reducer gets the one finished value
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job = columns<std::string_view, int>() | map
    | combine<Sum> | reduce([](std::string_view, const std::vector<int>& sums) { return sums.size(); });
#else
[[maybe_unused]] constexpr auto job = columns<std::string_view, int>() | map
    | combine<Sum> | reduce([](std::string_view, std::int64_t sum) { return sum; });
#endif
