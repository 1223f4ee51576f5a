// expect: not the K or V named in <K, V>
#include <mapfold/job.hpp>

using namespace mapfold;

constexpr auto mapper = [](std::string_view line, auto& emit) { emit(line, 1); };

#ifdef MISTAKE
auto counts() { return eval(map<int, int>(mapper), std::array{"a"}); }
#else
auto counts() { return eval(map<std::string, int>(mapper), std::array{"a"}); }
#endif
