#include <engine/against_eval.hpp>

#include <range/v3/range/conversion.hpp>

#include <numeric>

using namespace mapfold;
using support::check_against_eval;

namespace {

struct Visit {
    std::string_view user;
    Descending<std::int64_t> time;
};

// Keeps the views until the group ends, as a reducer may.
constexpr auto collect = reduce([](const auto& /*key*/, auto values) { return ranges::to_vector(values); });

constexpr auto as_views =
    map([](std::string_view key, std::string_view value) { return std::pair{key, value}; });

} // namespace

TEST_CASE("values arrive in input order") {
    check_against_eval<std::string, std::string>(as_views | collect);
}

TEST_CASE("several combiners, some of whose states own memory") {
    check_against_eval<std::string, double>(map | combine<Min, Sum, Distinct>);
}

TEST_CASE("the combining table fills, freezes, starts again and is bypassed, with one answer") {
    constexpr int keys = 400'000;
    const auto in_phases = map([](int i) {
        const std::array phases{i % 2 == 0 ? 0 : i, i / 3, i, i % 7};
        return std::pair{phases.at(static_cast<std::size_t>(i / keys)), i};
    });
    std::vector<int> input(std::size_t{4} * keys);
    std::iota(input.begin(), input.end(), 0);
    std::vector<std::int64_t> totals(input.size());
    for (const auto& [key, value] : run(in_phases, input, {.reducers = 0})) {
        totals[static_cast<std::size_t>(key)] += value;
    }
    const auto result = run(in_phases | combine<Sum>, input, {.reducers = 3, .threads = 1});
    for (const auto& [key, total] : result) {
        totals[static_cast<std::size_t>(key)] -= total;
    }
    CHECK(std::count(totals.begin(), totals.end(), 0) == std::ssize(totals));
    CHECK(result.stats().records_shuffled < result.stats().records_mapped);
}

TEST_CASE("groups of a struct's first field, with sorted values") {
    const auto visits = map(
        [](const auto& key, const auto& value) { return std::pair{Visit{key.first, key.second}, value}; });
    check_against_eval<std::pair<std::string, std::int8_t>, std::optional<std::string>>(
        visits | group<KeyField<1>> | sort_values | collect);
}

TEST_CASE("groups of text keys, after a user's combiner") {
    constexpr auto either = [](unsigned a, unsigned b) { return a ^ b; };
    check_against_eval<std::string, unsigned>(map | combine<either> | group<KeyField<1>> | collect);
}
