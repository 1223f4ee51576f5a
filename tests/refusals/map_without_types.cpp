// expect: if it takes emit, write map<K, V>(f)
#include <mapfold/job.hpp>

using namespace mapfold;

constexpr auto mapper = [](std::string_view line, auto& emit) { emit(line, 1); };

#ifdef MISTAKE
auto counts() { return eval(map(mapper) | combine<Sum>, std::array{"a"}); }
#else
auto counts() { return eval(map<std::string_view, int>(mapper) | combine<Sum>, std::array{"a"}); }
#endif
