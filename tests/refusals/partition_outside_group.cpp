// expect: the partitioner reaches outside the group's fields
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job =
    columns<std::string_view, int, double>() | map | partition<KeyField<1, 2>> | group<KeyField<1>>;
#else
[[maybe_unused]] constexpr auto job =
    columns<std::string_view, int, double>() | map | partition<KeyField<1>> | group<KeyField<1>>;
#endif
