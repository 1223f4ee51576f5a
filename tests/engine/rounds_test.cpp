#include <engine/against_eval.hpp>

#include <range/v3/range/conversion.hpp>

using namespace mapfold;
using support::check_against_eval;

namespace {

constexpr auto same = map([](const auto& key, const auto& value) { return std::pair{key, value}; });

} // namespace

TEST_CASE("a later round gets the earlier one's pairs in key order") {
    const auto by_count = map([](std::int64_t key, std::int64_t count) { return std::pair{count, key}; });
    const auto collect = reduce([](std::int64_t, auto keys) { return ranges::to_vector(keys); });
    check_against_eval<std::int64_t, bool>(map | combine<Count> | by_count | collect);
}

TEST_CASE("joins, shuffled and in memory, with a hot key on one side") {
    using Pairs = std::vector<std::pair<std::string, int>>;
    const auto job = left_join(full_join(same, same), in_memory(same | combine<Max>));
    check_against_eval<std::string, int>(job, [](const Pairs& pairs) {
        const auto part = [&](std::size_t from, std::size_t to) {
            return std::span(pairs).subspan(from, to - from);
        };
        const std::size_t few = std::min<std::size_t>(pairs.size() / 2, 6);
        return !pairs.empty() && pairs[0].second % 2 == 0
            ? inputs(part(0, few), part(few / 2, pairs.size()), part(0, 2 * few))
            : inputs(part(few / 2, pairs.size()), part(0, few), part(0, 2 * few));
    });
}

TEST_CASE("a result is the next run's input, and a small run starts no threads") {
    const std::vector<std::pair<int, int>> start{{1, 1}, {2, 1}};
    auto result = run(same | combine<Sum>, start);
    const auto spread = map<int, std::int64_t>([](int key, std::int64_t paths, auto& emit) {
        emit(key, paths);
        emit(key + 1, paths);
    });
    for (int round = 0; round < 3; ++round) {
        result = run(spread | combine<Sum>, result);
    }
    const std::vector<std::pair<int, std::int64_t>> pascal{{1, 1}, {2, 4}, {3, 6}, {4, 4}, {5, 1}};
    CHECK(support::first_difference(result, pascal) == -1);
    CHECK(result.stats().threads == 1);
}
