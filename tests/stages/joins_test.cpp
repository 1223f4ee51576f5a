#include <mapfold/mapfold.hpp>

#include <doctest/doctest.h>

using namespace mapfold;
using std::nullopt;
using std::optional;
using std::pair;

namespace {

using Id = optional<int>;

template <class K, class V>
using Pairs = std::vector<pair<K, V>>;

const Pairs<Id, int> orders{{2, 20}, {nullopt, 100}, {1, 10}, {1, 11}};
const Pairs<Id, char> customers{{1, 'a'}, {nullopt, 'n'}, {3, 'c'}, {1, 'b'}};

/// What `eval` gives, once `run` has been seen to give the same.
auto both_ways(const auto& job, const auto& left, const auto& right) {
    auto expected = eval(job, inputs(left, right));
    const auto result = inputs(left, right) | job;
    CHECK(std::vector(result.begin(), result.end()) == expected);
    return expected;
}

/// A value that counts how often it is decoded.
struct Counted {
    static inline int decodes = 0;
    int number;
};

} // namespace

template <>
struct mapfold::Representation<Counted> {
    static int to(Counted value) { return value.number; }
    static Counted from(int number) {
        ++Counted::decodes;
        return {number};
    }
};

TEST_CASE("an empty key matches nothing, and outer joins keep it as unmatched") {
    const Pairs<Id, pair<int, char>> inner{{1, {10, 'a'}}, {1, {10, 'b'}}, {1, {11, 'a'}}, {1, {11, 'b'}}};
    CHECK(both_ways(join(map(), map()), orders, customers) == inner);

    const auto left = both_ways(left_join(map(), in_memory(map())), orders, customers);
    REQUIRE(left.size() == 6);
    CHECK(left[0] == pair{Id(), pair{100, optional<char>()}});
    CHECK(eval(left_join(map(), map()), inputs(orders, customers)) == left);

    const auto full = both_ways(full_join(map(), map()), orders, customers);
    REQUIRE(full.size() == 8);
    CHECK(full[0] == pair{Id(), pair{optional(100), optional<char>()}});
    CHECK(full[1] == pair{Id(), pair{optional<int>(), optional('n')}});
}

TEST_CASE("a key that holds an empty optional matches nothing") {
    const Pairs<pair<int, Id>, int> rows{{{1, nullopt}, 5}, {{1, 2}, 6}};
    CHECK(eval(join(map(), map()), inputs(rows, rows)).size() == 1);
}

TEST_CASE("semi_join and anti_join keep each left pair once") {
    const Pairs<Id, int> matched{{1, 10}, {1, 11}};
    const Pairs<Id, int> unmatched{{nullopt, 100}, {2, 20}};
    CHECK(both_ways(semi_join(map(), map()), orders, customers) == matched);
    CHECK(eval(semi_join(map(), in_memory(map())), inputs(orders, customers)) == matched);
    CHECK(eval(anti_join(map(), map()), inputs(orders, customers)) == unmatched);
    CHECK(both_ways(anti_join(map(), in_memory(map())), orders, customers) == unmatched);
}

TEST_CASE("an optional key joins a plain one") {
    const Pairs<int, char> plain{{2, 'x'}};
    CHECK(eval(join(map(), map()), inputs(orders, plain)) == Pairs<Id, pair<int, char>>{{2, {20, 'x'}}});
    CHECK(eval(semi_join(map(), in_memory(map())), inputs(plain, orders)) == plain);
}

TEST_CASE("a function after a join takes the two values, or their pair") {
    const auto apart = filter([](Id, int amount, char) { return amount == 11; })
        | order_by([](Id, int, char name) { return Descending(name); })
        | map([](Id, int amount, char name) { return pair{name, amount}; });
    const auto together = filter([](Id, pair<int, char> sides) { return sides.first == 11; })
        | map([](Id, pair<int, char> sides) { return pair{sides.second, sides.first}; });
    const auto joined = join(map(), map());
    CHECK(eval(joined | apart, inputs(orders, customers)) == Pairs<char, int>{{'b', 11}, {'a', 11}});
    CHECK(eval(joined | together, inputs(orders, customers)) == Pairs<char, int>{{'a', 11}, {'b', 11}});
}

TEST_CASE("a join decodes each value once where no key has several right values") {
    const Pairs<int, Counted> left{{1, {10}}, {1, {11}}, {2, {20}}};
    const Pairs<int, Counted> right{{1, {1}}, {3, {3}}};
    const auto keys = map([](int key, const auto& /*left*/, const auto& /*right*/) { return pair{key, 0}; });
    CHECK(run(full_join(map(), map()) | keys, inputs(left, right), {.threads = 1}).size() == 4);
    CHECK(Counted::decodes == 5);
}

TEST_CASE("--explain names the kind of a join") {
    const auto explained = [](const auto& job) {
        detail::Explanation explanation;
        explanation.add(detail::plan<detail::ForAll<detail::FileInput>>(job));
        return explanation.text();
    };
    const auto side = columns<int, int> | map;
    CHECK(explained(left_join(side, side)).find("\nleft_join ") != std::string::npos);
    CHECK(explained(left_join(side, in_memory(side))).find("\nleft_join ") != std::string::npos);
    CHECK(explained(full_join(side, side)).find("\nfull_join ") != std::string::npos);
}
