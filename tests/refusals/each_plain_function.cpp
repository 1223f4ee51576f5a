// expect: add constexpr to it, or wrap it in checked_at_run_time<f>
#include <mapfold/combiners/each.hpp>

using namespace mapfold;

int either(int a, int b) { return a | b; }

#ifdef MISTAKE
inline const auto state = Each<either>.lift(std::tuple(1));
#else
inline const auto state = Each<checked_at_run_time<either>>.lift(std::tuple(1));
#endif
