// `order_by` and `limit` on the engine.
#include <engine/against_eval.hpp>

#include <range/v3/range/conversion.hpp>
#include <range/v3/view/iota.hpp>
#include <range/v3/view/transform.hpp>

using namespace mapfold;
using std::pair;
using support::first_difference;

namespace {

// Few ranks, so that most pairs tie.
constexpr auto by_last_digit = order_by([](const std::string&, int value) { return Descending(value % 10); });

auto numbers(int count) {
    return ranges::views::iota(0, count)
        | ranges::views::transform([](int i) { return pair{std::to_string(i * 7919 % 1000), i}; });
}

} // namespace

TEST_CASE("order_by gives eval's sequence, spilled or not") {
    support::check_against_eval<std::string, int>(map | by_last_digit);
}

TEST_CASE("the parts of order_by, read in turn, are one sequence") {
    const auto result = run(map | by_last_digit, numbers(1000), {.reducers = 3});
    CHECK(first_difference(result, eval(map | by_last_digit, numbers(1000))) == -1);
    CHECK(!result.partition(2).empty());
}

TEST_CASE("limit gives eval's pairs for any n, threads and memory") {
    const support::TempFolder tmp;
    for (const std::size_t n : {0U, 1U, 100U, 12'000U, 50'000U}) {
        CAPTURE(n);
        const auto job = map | by_last_digit | limit(n);
        const auto expected = eval(job, numbers(20'000));
        CHECK(expected.size() == std::min<std::size_t>(n, 20'000));
        for (const std::size_t memory : {0U, 1U << 18}) {
            const auto result =
                run(job, numbers(20'000),
                    {.reducers = 2, .threads = 3, .memory = memory, .split_size = 9000, .tmp = tmp / ""});
            CHECK(first_difference(result, expected) == -1);
            CHECK((memory != 0 || result.stats().records_shuffled <= 3 * n));
        }
    }
}

TEST_CASE("a limit too large for memory still drops most pairs before the shuffle") {
    const support::TempFolder tmp;
    const auto job = map | by_last_digit | limit(std::size_t{1000});
    const auto result = run(job, numbers(50'000), {.threads = 1, .memory = 1 << 18, .tmp = tmp / ""});
    CHECK(first_difference(result, eval(job, numbers(50'000))) == -1);
    CHECK(result.stats().records_shuffled < 10'000);
}

TEST_CASE("limit keeps long pairs whole, and counts those that come too late") {
    const auto job = map([](const std::string& key, int value) {
                         return pair{key, std::string(300, 'x') + std::to_string(value)};
                     })
        | limit(50);
    const auto result = run(job, numbers(5000), {.threads = 2});
    CHECK(first_difference(result, eval(job, numbers(5000))) == -1);
    CHECK(result.stats().records_mapped == 5000);
}

TEST_CASE("limit alone keeps the first keys or, with no reducers, the first of the input") {
    const auto job = map | limit(2);
    using Pairs = std::vector<pair<std::string, int>>;
    CHECK(first_difference(run(job, numbers(5000), {.split_size = 999}), Pairs{{"0", 0}, {"0", 1000}}) == -1);
    CHECK(first_difference(run(job, numbers(5000), {.reducers = 0, .split_size = 999}),
                           Pairs{{"0", 0}, {"919", 1}})
          == -1);
}

TEST_CASE("limit leaves its pairs in the parts that the job chose") {
    const auto by_size = partition<[](const std::string& key, std::size_t) { return key.size() % 2; }>;
    const auto result = run(map | combine<Count> | by_size | limit(4), numbers(1000), {.reducers = 2});
    REQUIRE(result.size() == 4);
    CHECK(result.partition(0).size() == 1);
    CHECK(result[0].first == "10");
}

TEST_CASE("the pairs of a skipped record take no place within a limit, and its counts are taken back") {
    const auto checked = map<int, int>([](int x, auto& emit) {
        emit(x, x);
        emit.count("seen");
        if (x % 2 == 0) {
            throw BadRecord("even");
        }
    });
    const auto result = run(checked | limit(2), ranges::views::iota(0, 3000), {.skip_bad = 1500});
    CHECK(first_difference(result, std::vector{pair{1, 1}, pair{3, 3}}) == -1);
    CHECK(result.stats().counter("seen") == 1500);
}

TEST_CASE("a job that is piped into runs, and its result pipes on") {
    const auto total = [](const auto& counted) { return static_cast<int>(counted.second); };
    auto totals = numbers(2000) | (map | combine<Count> | limit(3)) | ranges::views::transform(total);
    CHECK((totals | ranges::to<std::vector<int>>()) == std::vector{2, 2, 2});
}
