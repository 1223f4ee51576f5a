// The router and the sorter against the standard algorithms, on keys that cluster under shared prefixes.
#include <mapfold/shuffle/router.hpp>
#include <mapfold/shuffle/sorter.hpp>
#include <support/random_data.hpp>

#include <doctest/doctest.h>

using namespace mapfold::detail;

namespace {

/// Paths down a random tree, like URLs or the fields of a tuple.
std::vector<std::string> clustered_keys(support::RandomData& random, std::size_t count) {
    std::vector<std::vector<std::string>> levels(1 + random.below(7));
    for (auto& pieces : levels) {
        pieces.resize(1 + random.below(random.below(3) == 0 ? 300 : 3));
        std::generate(pieces.begin(), pieces.end(), [&] { return random.make<std::string>(); });
    }
    std::vector<std::string> keys(count);
    for (std::string& key : keys) {
        for (std::size_t level = 0; level < levels.size() && random.below(20) != 0; ++level) {
            key += levels[level][random.below(levels[level].size())];
        }
    }
    return keys;
}

Buffer as_records(const std::vector<std::string>& keys) {
    Buffer records;
    for (const std::string& key : keys) {
        char* const start = records.room(key.size() + Record::overhead);
        char* const end = copy_text(start + Record::header_size, key);
        records.commit(Record::seal(start, end, end, end));
    }
    return records;
}

} // namespace

TEST_CASE("ranges follow the order of the keys, and part the sample") {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        support::RandomData random(seed);
        std::vector<std::string> keys = clustered_keys(random, 2000);
        std::vector<std::string> drawn(keys.begin(),
                                       keys.begin() + static_cast<std::ptrdiff_t>(1 + random.below(1000)));
        std::sort(keys.begin(), keys.end());
        std::sort(drawn.begin(), drawn.end());
        const Router router({drawn.begin(), drawn.end()}, std::size_t{4} << random.below(10), Cut::by_key);

        const Buffer records = as_records(keys);
        std::vector<std::size_t> ranges;
        Router::Routed routed;
        const char* const end = records.data() + records.size();
        for (const char* at = records.data(); at != end; at = routed.starts[routed.count]) {
            router.route(at, end, routed);
            ranges.insert(ranges.end(), routed.ranges, routed.ranges + routed.count);
        }
        REQUIRE(std::is_sorted(ranges.begin(), ranges.end()));
        REQUIRE(ranges.back() < router.ranges());
        REQUIRE((drawn.front() == drawn.back() || ranges.front() != ranges.back()));
        for (std::size_t i = 1; i < keys.size(); ++i) {
            REQUIRE((ranges[i - 1] == ranges[i]
                         ? common_prefix(keys[i - 1], keys[i]) >= router.shared_bytes(ranges[i])
                         : keys[i - 1] != keys[i]));
        }
    }
}

TEST_CASE("the sort is stable") {
    Sorter sorter;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        support::RandomData random(seed);
        const std::size_t count = 1 + random.below(seed % 2 == 0 ? 40 : 5000);
        const Buffer records = as_records(clustered_keys(random, count));
        std::vector<std::uint32_t> expected;
        for_each_record(records.view(), [&](const char* start, const Record& /*record*/) {
            expected.push_back(static_cast<std::uint32_t>(start - records.data()));
        });
        const auto place = [&](std::uint32_t offset) {
            return std::pair(Record(records.data() + offset).key(), offset);
        };
        std::sort(expected.begin(), expected.end(),
                  [&](std::uint32_t a, std::uint32_t b) { return place(a) < place(b); });
        const auto sorted = sorter.sort(records.view(), count, 0);
        REQUIRE(std::equal(sorted.begin(), sorted.end(), expected.begin(), expected.end()));
    }
}
