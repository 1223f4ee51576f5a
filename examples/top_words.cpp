// The commonest words, by count. A word is a run of ASCII letters, in any case. Try -D top=10.
#include <mapfold/mapfold.hpp>

#include <range/v3/view/take.hpp>

using namespace mapfold;

int main(int argc, char** argv) {
    // [job]
    Parameter<std::uint32_t> top{"top", 100, "how many words to keep"};

    // Each thread has its own copy of a mutable mapper, so `word` is scratch space.
    auto lower_case_words = [word = std::string()](std::string_view line, auto& emit) mutable {
        for (std::size_t i = 0; i <= line.size(); ++i) {
            if (const int letter = i < line.size() ? line[i] | 0x20 : 0; letter >= 'a' && letter <= 'z') {
                word += static_cast<char>(letter);
            } else if (!word.empty()) {
                emit(word, 1);
                emit.count("letters", std::ssize(word));
                word.clear();
            }
        }
    };

    const auto into_one_list = [](std::string_view word, std::int64_t count) {
        return std::pair{0, std::pair{Descending(count), word}};
    };

    const auto leaders = [&top](int /*list*/, auto counts, auto& emit) {
        for (const auto& [count, word] : counts | ranges::views::take(*top)) {
            emit(word, count.value);
        }
    };

    const auto job = map<std::string_view, int>(lower_case_words) | combine<Sum> | map(into_one_list)
        | sort_values | reduce<std::string_view, std::int64_t>(leaders);
    return run_main(job, argc, argv, top);
    // [/job]
}
