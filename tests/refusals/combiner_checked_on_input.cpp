// expect: mapfold: this combiner is not associative
// The job has no types until it meets its input, and its result is used.
#include <mapfold/job.hpp>

using namespace mapfold;

#ifdef MISTAKE
constexpr auto combiner = [](auto a, auto b) { return a - b; };
#else
constexpr auto combiner = [](auto a, auto b) { return a + b; };
#endif

std::size_t first_key_size(const std::vector<std::pair<std::string, int>>& input) {
    return eval(map | combine<combiner> | reduce, input)[0].first.size();
}
