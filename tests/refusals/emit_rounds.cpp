// expect: emit would round this number
#include <mapfold/job.hpp>

using namespace mapfold;

constexpr auto mapper = [](int x, auto& emit) { emit(x, x / 2.0); };

#ifdef MISTAKE
auto halves() { return eval(map<int, int>(mapper), std::array{1}); }
#else
auto halves() { return eval(map<int, double>(mapper), std::array{1}); }
#endif
