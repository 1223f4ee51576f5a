#include <mapfold/partitioners/all.hpp>
#include <support/random_data.hpp>

#include <boost/hana/define_struct.hpp>
#include <doctest/doctest.h>

#include <algorithm>

namespace {

using namespace mapfold;
using namespace std::string_view_literals;

/// With so many parts, a key's part is its hash.
constexpr std::size_t many = 2147483647;

struct Reading {
    std::string_view station;
    int year;
    long day;
};

struct Visit {
    BOOST_HANA_DEFINE_STRUCT(Visit, (std::string_view, user), (int, time));
};

enum class Level : short { low = -3 };

static_assert(Hash("", many) == 1 && Hash("a", many) == 128 && Hash("中", many) == 568);
static_assert(Hash("hello", many) == 127791473 && Hash('a', many) == 128);
static_assert(Hash(-1, 10) == 7 && Hash(std::numeric_limits<int>::min(), 10) == 0);
static_assert(Hash(std::int64_t{1} << 32, many) == 0 && Hash(Level::low, many) == Hash(-3, many));
static_assert(Hash(true, 2) == 0 && Hash(false, 2) == 1 && Hash(1.0F, many) == 1065353216);
static_assert(Hash(std::optional(7), 10) == 7 && Hash(std::optional<int>(), 10) == 0);
static_assert(Hash(Descending(12), 10) == 2 && Hash(5, std::size_t{1} << 32) == 5);
static_assert(Hash(Reading{"north", 1950, -4}, many) == Hash("north\t1950\t-4", many));
static_assert(Hash(Visit{"u", 3}, many) == Hash(std::pair("u"sv, Descending(3)), many));

static_assert(Binary<>("hello", many) == Hash("hello", many) && Binary<-10, -1>("hello", many) == 127791473);
static_assert(Binary<0, 5>("hello", many) == Hash("h", many)
              && Binary<0, 7>("hello", many) == Hash("hel", many));
static_assert(Binary<3, 1>("hello", many) == 1 && Binary<0, 3>("", many) == 1);
static_assert(Binary<0, 2>(std::pair(1, 23), many) == Hash("1\t2", many));

static_assert(std::same_as<decltype(KeyField<>), decltype(Hash)>);
static_assert(std::same_as<decltype(KeyField<2>), decltype(KeyField<2, 2>)>);
static_assert(KeyField<1>("a\tb", many) == 97 && KeyField<1>(7, many) == '7');
static_assert(KeyField<2, 3>(Reading{"north", 1950, 4}, many) == KeyField<1, 2>("1950\t4\tx", many));
static_assert(KeyField<1>(Descending(std::pair(1, 2)), many) == '1');

static_assert(KeyFieldSpec<"">("a", many) == 97 && KeyFieldSpec<"">("中", many) == 20013);
static_assert(KeyFieldSpec<"">("\xFF\x01", many) == many - 29); // -1 * 31 + 1, with the sign masked off
static_assert(KeyFieldSpec<"-k1.2,1.5", "|">("ab|cd|ef", many) == KeyField<1>("b|cd", many));
static_assert(KeyFieldSpec<"-k1,1 -k2,2", "|">("ab|c", many) == KeyField<1>("abc", many));
static_assert(KeyFieldSpec<"-k3,3", "::">("ab::cd::ef::gh", many) == KeyField<1>("ef", many));
static_assert(KeyFieldSpec<"-k2,3", ",">(std::tuple(1, 2, 3), many) == KeyField<1>("2,3", many));
static_assert(KeyFieldSpec<" -nr ">("中\tb", many) == KeyField<1, 0>("中\tb", many));
static_assert(KeyFieldSpec<"-k1">(std::array<std::uint8_t, 2>{10, 255}, many) == KeyField<1>("0a ff", many));
static_assert(KeyFieldSpec<"-k1,2 -k4">.last == 4);
static_assert(KeyFieldBasedPartitioner("-k 2,2n", ",")("a,b", many) == 98);

static_assert(SplitPoints(std::vector{10, 20})(9, 3) == 0 && SplitPoints(std::vector{10, 20})(10, 3) == 1);
static_assert(SplitPoints(std::vector{-1, 20})(4000000000U, 3) == 2
              && SplitPoints(std::vector{1.5F})(1.0, 2) == 0);

static_assert(TotalOrder.part_of(0, 8, 4) == 0 && TotalOrder.part_of(7, 8, 4) == 3);
static_assert(TotalOrder.part_of(std::uint64_t{1} << 62, std::uint64_t{1} << 63, 1000) == 500);

constexpr auto by_parity = [](int key, std::size_t) { return key % 2; };
constexpr auto by_value = [](int, double value, std::size_t) { return value < 0 ? 0U : 1U; };
static_assert(Partitioner<decltype(Hash), Reading>
              && Partitioner<SplitPoints<std::string>, std::string_view>);
static_assert(Partitioner<decltype(by_parity), int> && !Partitioner<decltype(by_parity), std::string>);
static_assert(RecordPartitioner<decltype(by_value), int, double> && !Partitioner<decltype(by_value), int>);
static_assert(!Partitioner<decltype(Hash), void*> && !Partitioner<decltype(TotalOrder), int>);

// P2: this key's hash is the smallest int, whose absolute value would overflow.
static_assert(detail::string_hash("aqtI0MIG").value == 0x80000000 && KeyFieldSpec<"">("aqtI0MIG", 3) == 0);

// P5
static_assert(KeyField<2>("a,x", 4) == 0 && !detail::key_has_field(KeyField<2>, "a,x"sv));
static_assert(detail::key_has_field(KeyField<2>, "a\t"sv) && detail::key_has_field(Hash, "a"sv));
static_assert(detail::key_has_field(KeyFieldSpec<"-k3 -k2", ",">, "a,x"sv));
static_assert(!detail::key_has_field(KeyFieldSpec<"-k3 -k2">, "a,x"sv));

TEST_CASE("P3: Spread has the same values on every compiler and machine") {
    constexpr std::size_t parts = 1'000'000'007;
    CHECK(Spread("", parts) == 67415964);
    CHECK(Spread("a key of more than sixteen bytes 中", parts) == 245918612);
    CHECK(Spread(-7, parts) == 335686752);
    CHECK(Spread(0.1, parts) == 91551660);
    CHECK(Spread(std::tuple('\xE9', std::optional(true), std::vector{1, 2}), parts) == 72063802);

    constexpr std::size_t while_compiling = Spread(Reading{"north", 1950, 4}, parts);
    CHECK(Spread(std::tuple(std::string("north"), 1950L, short{4}), parts) == while_compiling);
}

TEST_CASE("Spread evens out regular keys") {
    constexpr std::size_t parts = 50;
    constexpr int keys = 10'000;
    const auto check_even = [](auto key_of) {
        std::array<int, parts> loads{};
        for (int i = 1; i <= keys; ++i) {
            ++loads[Spread(key_of(i), parts)];
        }
        // Each load has the mean 200 and the standard deviation 14.
        CHECK(*std::min_element(loads.begin(), loads.end()) > 140);
        CHECK(*std::max_element(loads.begin(), loads.end()) < 260);
    };
    check_even([](int i) { return i * 1000; });
    check_even([](int i) { return std::int64_t{i} << 40; });
    check_even([](int i) { return static_cast<double>(i); });
    check_even([](int i) { return std::pair(i / 100, i % 100); });
    check_even([](int i) { return "https://example.org/page/" + std::to_string(i); });
}

TEST_CASE("a tuple and its text go to the same part") {
    support::RandomData random(1);
    for (int round = 0; round < 500; ++round) {
        auto key = random.make<std::tuple<std::string, long, std::optional<int>, std::string>>();
        std::erase(std::get<0>(key), '\t');
        std::erase(std::get<3>(key), '\t');
        const auto& [first, second, third, fourth] = key;
        const std::string text = first + '\t' + std::to_string(second) + '\t'
            + (third ? std::to_string(*third) : "") + '\t' + fourth;
        CAPTURE(text);
        const auto agrees = [&](const auto& partitioner) {
            return partitioner(key, many) == partitioner(text, many);
        };
        CHECK(agrees(Hash));
        CHECK(agrees(Binary<2, -2>));
        CHECK(agrees(KeyField<1, 2>));
        CHECK(agrees(KeyField<3, 0>));
        CHECK(agrees(KeyField<4, 9>));
        CHECK(agrees(KeyFieldSpec<"-k4.2 -k1,2.3">));
    }
}

TEST_CASE("Binary names a key that is too short for its offsets") {
    CHECK_THROWS_WITH_AS((Binary<-6, -1>("hello", 3)),
                         "Binary<-6, -1> starts before the first byte of the key \"hello\"", Error);
    CHECK(BinaryPartitioner(std::numeric_limits<int>::min(), std::numeric_limits<int>::max())("ab", many)
          == Hash("ab", many));
}

TEST_CASE("key field options that are given at run time are checked") {
    const auto check_refused = [](std::initializer_list<const char*> texts, const char* cause) {
        for (const std::string_view options : texts) {
            CAPTURE(options);
            CHECK_THROWS_WITH_AS(KeyFieldBasedPartitioner{options}, doctest::Contains(cause), UsageError);
        }
    };
    check_refused(
        {"-k", "-kx", "-k1,", "-k1.", "-k1,1b", "-k1,2,3", "-k2147483648", "-k99999999999999999999"},
        "a range is written");
    check_refused({"-rn", "-t:", "-k1,1 2", "k1", "-nx"}, "only -k ranges");
    check_refused({"-k0", "-k1.0,2"}, "count from 1");
    check_refused({"-k2,1", "-k1.3,1.2"}, "ends before it starts");
    CHECK_THROWS_WITH_AS(KeyFieldBasedPartitioner("-k1", ""), doctest::Contains("separator is empty"),
                         UsageError);
}

TEST_CASE("SplitPoints counts the points at or below a key") {
    std::vector<int> points;
    for (int count = 0; count < 20; points.push_back(2 * count++)) {
        const SplitPoints partitioner(points);
        for (int key = -1; key <= 2 * count; ++key) {
            const auto expected = std::upper_bound(points.begin(), points.end(), key) - points.begin();
            CHECK(partitioner(key, points.size() + 1) == expected);
        }
    }
    CHECK(SplitPoints(std::vector{"\x10"sv, "\xFF\x10"sv})("\xFF\x20", 3) == 2);
    CHECK(SplitPoints(std::vector<Descending<int>>{20, 10})(Descending(25), 3) == 0);
}

TEST_CASE("SplitPoints owns its points") {
    std::string station(40, 'm');
    const SplitPoints partitioner(std::vector{Reading{station, 1950, 0}});
    const std::string copy = std::exchange(station, std::string(40, 'z'));
    CHECK(partitioner(Reading{copy, 1949, 0}, 2) == 0);
    CHECK(partitioner(Reading{copy, 1950, 0}, 2) == 1);
}

TEST_CASE("SplitPoints refuses points that do not rise, or do not match the parts") {
    CHECK_THROWS_WITH_AS(SplitPoints(std::vector{1, 5, 5}), "SplitPoints must rise strictly, but 5 follows 5",
                         UsageError);
    CHECK_THROWS_WITH_AS(SplitPoints(std::vector{1, 5})(3, 4), doctest::Contains("run with -r 3, not 4"),
                         UsageError);
}

} // namespace
