// Choosing ranges from a range's own keys.
#pragma once

#include <mapfold/shuffle/key_range.hpp>
#include <mapfold/shuffle/sorter.hpp>

namespace mapfold::detail {

/// Keys from evenly spaced places in a range.
class Sample {
public:
    static constexpr std::size_t keys_per_range = 24;

    /// For up to `ranges` ranges; fewer if the keys are so long that they would not fit.
    Sample(const KeyRange& key_range, Cut how, std::size_t ranges, const Budget& budget)
        : cut_(how), ranges_(ranges) {
        const std::size_t wanted = keys_per_range * ranges;
        const std::size_t bytes_per_key = budget.sorting() / 4 / wanted + 1;
        const std::uint64_t stride = key_range.bytes / wanted + 1;
        Buffer segment;
        std::uint64_t next = stride / 2;
        std::uint64_t position = 0;
        for (RangeReader reader(key_range); !reader.done();) {
            if (position + reader.header().size <= next) {
                position += reader.header().size;
                reader.take(nullptr);
                continue;
            }
            const std::string_view records = reader.next(segment);
            // A segment no longer than the stride gives its first record, which saves walking through it.
            const std::uint64_t early = records.size() <= stride ? records.size() : 0;
            const std::uint64_t end = position + records.size();
            for (const char* at = records.data(); next < end && position != end;) {
                const Record record(at);
                position += static_cast<std::uint64_t>(record.end() - std::exchange(at, record.end()));
                if (position + early > next) {
                    add(record.cut(how));
                    // A long key stands for several places.
                    const std::uint64_t places =
                        std::min(record.cut(how).size() / bytes_per_key + 1, wanted / 4);
                    next = std::max(next + places * stride, position);
                }
            }
            position = end;
        }
    }

    /// Makes sure that the sample has two different keys. False if the range has only one.
    bool diversify(const KeyRange& key_range, const Workspace& workspace) {
        const auto find_other = [this](std::string_view records, Cut how) {
            const std::string_view first = Record(keys_.data()).key();
            const char* at = records.data();
            while (at != records.data() + records.size() && same_key(Record(at).cut(how), first)) {
                at = Record(at).end();
            }
            return at != records.data() + records.size() ? at : nullptr;
        };
        if (find_other(keys_.view(), Cut::by_key) != nullptr) {
            return true;
        }
        Buffer segment;
        for (RangeReader reader(key_range); !reader.done(); workspace.check_stop()) {
            if (const char* const other = find_other(reader.next(segment), cut_)) {
                add(Record(other).cut(cut_));
                return true;
            }
        }
        return false;
    }

    [[nodiscard]] RangeSplitter splitter() const {
        return {sorted_keys(keys_.data(), count_),
                std::clamp<std::size_t>(std::bit_floor(count_), 4, ranges_), cut_};
    }

private:
    void add(std::string_view key) {
        char* const start = keys_.room(key.size() + Record::overhead);
        char* const end = copy_padded(start + Record::header_size, key.data(), key.size());
        keys_.commit(Record::seal(start, end, end, end));
        ++count_;
    }

    Cut cut_;
    std::size_t ranges_;
    Buffer keys_;
    std::size_t count_ = 0;
};

} // namespace mapfold::detail
