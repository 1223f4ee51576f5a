// expect: not a combiner:
// A combiner never sees the key.
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
constexpr auto combiner = [](std::string_view /*key*/, int a, int b) { return a + b; };
#else
constexpr auto combiner = [](int a, int b) { return a + b; };
#endif

[[maybe_unused]] constexpr auto job = columns<std::string_view, int>() | map | combine<combiner> | reduce;
