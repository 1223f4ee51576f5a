// key<TAB>amount, with a user's own code in place of the library's.
#include "choice.hpp"

#include <charconv>
#include <numeric>
#include <span>

using namespace mapfold;

constexpr auto add = [](std::int64_t a, std::int64_t b) { return a + b; };

constexpr auto add_all = [](std::span<const std::int64_t> values) {
    return std::accumulate(values.begin(), values.end(), std::int64_t{0});
};

struct Average {
    struct State {
        std::int64_t total;
        std::int64_t count;
    };

    constexpr State lift(std::int64_t value) const { return {value, 1}; }
    constexpr State merge(State a, State b) const { return {a.total + b.total, a.count + b.count}; }
    constexpr double finish(State state) const {
        return static_cast<double>(state.total) / static_cast<double>(state.count);
    }
};

constexpr auto split_by_hand = [](std::string_view line) {
    const std::size_t tab = line.find('\t');
    std::int64_t amount = 0;
    std::from_chars(line.data() + tab + 1, line.data() + line.size(), amount);
    return std::pair{line.substr(0, tab), amount};
};

constexpr auto amounts = columns<std::string_view, std::int64_t>() | map;

int main(int argc, char** argv) {
    return run_chosen(argc, argv, Choice{"binary_combiner", amounts | combine<add> | reduce},
                      Choice{"list_combiner", amounts | combine<add_all> | reduce},
                      Choice{"aggregator", amounts | combine<Average{}> | reduce},
                      Choice{"plain_mapper", lines | map(split_by_hand) | combine<Sum> | reduce});
}
