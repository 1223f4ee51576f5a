// expect: a partitioner takes (key, n)
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job = columns<std::string_view, int>() | map
    | partition<[](std::string_view key) { return key.size(); }> | reduce;
#else
[[maybe_unused]] constexpr auto job = columns<std::string_view, int>() | map
    | partition<[](std::string_view key, std::size_t n) { return key.size() % n; }> | reduce;
#endif
