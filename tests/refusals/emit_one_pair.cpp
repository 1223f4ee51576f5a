// expect: write emit(key, value), with two arguments
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job =
    lines | map<std::string_view, int>([](std::string_view line, auto& emit) { emit(std::pair{line, 1}); });
#else
[[maybe_unused]] constexpr auto job =
    lines | map<std::string_view, int>([](std::string_view line, auto& emit) { emit(line, 1); });
#endif
