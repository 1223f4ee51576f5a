// expect: must return a std::pair{key, value}
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job = lines | map([](std::string_view line) { return line.size(); });
#else
[[maybe_unused]] constexpr auto job =
    lines | map([](std::string_view line) { return std::pair{line.size(), 1}; });
#endif
