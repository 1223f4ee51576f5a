// expect: emit would round this number
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
constexpr long double half = 0.5L;
#else
constexpr double half = 0.5;
#endif

void emit_half() {
    eval(map<int, double>([](int key, auto& emit) { emit(key, half); }), std::array{1});
}
