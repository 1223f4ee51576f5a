// expect: name both types
#include <mapfold/job.hpp>

using namespace mapfold;

constexpr auto mapper = [](std::string_view line, auto& emit) { emit(line, 1); };

#ifdef MISTAKE
[[maybe_unused]] constexpr auto job = map<std::string_view>(mapper) | combine<Sum>;
#else
[[maybe_unused]] constexpr auto job = map<std::string_view, int>(mapper) | combine<Sum>;
#endif
