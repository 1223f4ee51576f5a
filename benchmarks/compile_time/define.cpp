// Defines and checks a word count, without running it.
#include <mapfold/job.hpp>

using namespace mapfold;

constexpr auto each_word = [](std::string_view line, auto& emit) {
    for (const std::string_view word : words(line)) {
        emit(word, 1);
    }
};

constexpr auto word_count = lines | map<std::string_view, int>(each_word) | combine<Sum> | reduce;

static_assert(Job<decltype(word_count)>);
