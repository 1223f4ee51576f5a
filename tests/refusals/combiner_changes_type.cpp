// expect: return that same type
// expect: f takes int
// expect: but returns double
// The result could not be combined again.
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
constexpr auto combiner = [](int a, int b) { return (a + b) / 2.0; };
#else
constexpr auto combiner = [](int a, int b) { return a + b; };
#endif

[[maybe_unused]] constexpr auto job = columns<std::string_view, int>() | map | combine<combiner> | reduce;
