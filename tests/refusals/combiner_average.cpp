// expect: mapfold: this combiner is not associative
// expect: f(f(10, 20), 60) = 37.5
// expect: f(10, f(20, 60)) = 25
// expect: for an average use combine<Mean>
// A mean of partial means.
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
constexpr auto combiner = [](double a, double b) { return (a + b) / 2; };
#else
constexpr auto combiner = Mean;
#endif

[[maybe_unused]] constexpr auto job = columns<std::string_view, double>() | map | combine<combiner> | reduce;
