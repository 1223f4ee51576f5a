// expect: add constexpr to it, or wrap it in checked_at_run_time<f>
#include <mapfold/job.hpp>

using namespace mapfold;

int either(int a, int b) { return a | b; }

constexpr auto flags = [](int key, int bits) { return std::pair(key, std::pair(1, bits)); };

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job = map(flags) | combine<Each<Sum, either>>;
#else
[[maybe_unused]] constexpr auto job = map(flags) | combine<Each<Sum, checked_at_run_time<either>>>;
#endif
