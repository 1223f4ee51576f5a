// expect: g(key, auto values) returns the new value
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job =
    columns<std::string_view, int>() | map | reduce([](auto values) { return values.size(); });
#else
[[maybe_unused]] constexpr auto job = columns<std::string_view, int>() | map
    | reduce([](std::string_view, auto values) { return values.size(); });
#endif
