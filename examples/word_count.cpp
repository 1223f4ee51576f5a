// How often each word occurs.
#include <mapfold/mapfold.hpp>
using namespace mapfold;

// [job]
constexpr auto each_word = [](std::string_view line, auto& emit) {
    for (const std::string_view word : words(line)) {
        emit(word, 1);
    }
};

constexpr auto word_count = map<std::string_view, int>(each_word) | combine<Sum> | reduce;
// [/job]

int main(int argc, char** argv) { return run_main(word_count, argc, argv); }
