// expect: add constexpr
// expect: checked_at_run_time
// It would go unchecked while compiling.
#include <mapfold/job.hpp>

using namespace mapfold;

inline int add(int a, int b) { return a + b; }

#ifdef MISTAKE
constexpr auto combiner = add;
#else
constexpr auto combiner = checked_at_run_time<add>;
#endif

[[maybe_unused]] constexpr auto job = columns<std::string_view, int>() | map | combine<combiner> | reduce;
