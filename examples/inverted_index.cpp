// For each word, the files that hold it.
#include <mapfold/mapfold.hpp>
using namespace mapfold;

// [job]
constexpr auto word_and_file = [](std::string_view line, auto& emit) {
    for (const std::string_view word : words(line)) {
        emit(word, emit.file());
    }
};

constexpr auto inverted_index = map<std::string_view, std::string_view>(word_and_file) | combine<Distinct>;
// [/job]

int main(int argc, char** argv) { return run_main(inverted_index, argc, argv); }
