// expect: a mutable mapper or reducer is copied for each thread
#include <mapfold/job.hpp>

#include <memory>

using namespace mapfold;

#ifdef MISTAKE
auto mapper = [step = std::make_unique<int>(1)](int x) mutable { return std::pair{x, *step}; };
#else
auto mapper = [step = std::make_unique<int>(1)](int x) { return std::pair{x, *step}; };
#endif

auto steps() { return eval(map(std::move(mapper)), std::array{1}); }
