// expect: an aggregator's state and result must be
// A state must be able to go to disk.
#include <mapfold/job.hpp>

using namespace mapfold;

template <class State>
struct Adding {
    static constexpr State lift(double x) { return x; }
    static constexpr State merge(State a, State b) { return a + b; }
    static constexpr double finish(State sum) { return static_cast<double>(sum); }
};

#ifdef MISTAKE
constexpr Adding<long double> combiner;
#else
constexpr Adding<double> combiner;
#endif

[[maybe_unused]] constexpr auto job = columns<std::string_view, double>() | map | combine<combiner> | reduce;
