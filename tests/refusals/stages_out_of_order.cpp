// expect: stages out of order; the order is source | map | combine
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job =
    columns<std::string_view, int>() | map | partition<Hash> | combine<Max> | reduce;
#else
[[maybe_unused]] constexpr auto job =
    columns<std::string_view, int>() | map | combine<Max> | partition<Hash> | reduce;
#endif
