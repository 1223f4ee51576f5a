#include <mapfold/shuffle/shuffle.hpp>
#include <support/files.hpp>
#include <support/random_data.hpp>

#include <doctest/doctest.h>

using namespace mapfold::detail;

TEST_CASE("spilled ranges come back whole and in input order, and their files close as they are done") {
    constexpr std::uint32_t count = 400'000;
    const support::TempFolder tmp;
    Workspace workspace({8 * mebibyte, 2}, tmp.path(), nullptr);
    Shuffle shuffle(workspace, 2, 1024 * mebibyte);
    support::RandomData random(1);
    Buffer batch;
    for (std::uint32_t i = 0, order = 0; i < count; ++i) {
        // A random key, then the record's number in a value whose size varies.
        char* const start = batch.room(512);
        char* const key_end = start + Record::header_size + sizeof i;
        std::fill_n(start, 512, '\0');
        store(key_end - sizeof i, static_cast<std::uint32_t>(random.below(1U << 31)));
        store(key_end, i);
        batch.commit(Record::seal(start, key_end, key_end, key_end + sizeof i + random.below(300)));
        if (random.below(2000) == 0 || i + 1 == count) {
            shuffle.add(random.below(2), order++, batch.view());
            batch.clear();
        }
    }
    std::vector<KeyRange> key_ranges = shuffle.finish();
    REQUIRE(key_ranges.front().writers.front()->spills_of(0).first->pages() > 1);

    const std::weak_ptr<SpillFile> first_file = key_ranges.front().file;
    std::size_t records = 0;
    std::size_t out_of_order = 0;
    for (KeyRange& key_range : key_ranges) {
        if (&key_range == &key_ranges.back()) {
            CHECK(first_file.expired());
        }
        RangeReader(key_range).read_all(batch.as_array<char>(key_range.bytes));
        std::uint32_t last = 0;
        for_each_record({batch.data(), key_range.bytes}, [&](const char* /*start*/, const Record& record) {
            const auto number = load<std::uint32_t>(record.value().data());
            out_of_order += number < std::exchange(last, number + 1) ? 1U : 0U;
            ++records;
        });
        key_range = {};
    }
    CHECK(records == count);
    CHECK(out_of_order == 0);
}
