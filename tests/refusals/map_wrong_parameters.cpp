// expect: the mapper must take one parameter for each field
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job = lines | map([](int line) { return std::pair{line, 1}; });
#else
[[maybe_unused]] constexpr auto job = lines | map([](std::string_view line) { return std::pair{line, 1}; });
#endif
