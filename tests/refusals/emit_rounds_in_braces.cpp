// expect: an element in emit's braces would be rounded
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job =
    lines | map<int, std::pair<int, int>>([](std::string_view, auto& emit) { emit(0, {1, 0.5}); });
#else
[[maybe_unused]] constexpr auto job =
    lines | map<int, std::pair<int, double>>([](std::string_view, auto& emit) { emit(0, {1, 0.5}); });
#endif
