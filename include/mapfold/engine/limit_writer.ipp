#pragma once

#include <mapfold/engine/limit_writer.hpp>
#include <mapfold/linkage.hpp>
#include <mapfold/shuffle/grouper.hpp>

namespace mapfold::detail {

/// Holds its records back, and now and then drops all but the `count` with the least keys. Of equal keys the
/// earliest stay. If even those outgrow its memory, it passes them on, and remembers only enough of their
/// keys to find a cutoff later.
template <class...>
class PruningWriter final : public LimitWriter {
public:
    PruningWriter(RunState& run, Shuffle& shuffle, std::size_t thread, std::uint64_t count)
        : LimitWriter(run), shuffle_(&shuffle), thread_(thread), count_(count),
          // Buffers grow by doubling, and `prune` copies the entries.
          share_(run.workspace.budget.table() / 3) {}

    void finish(RunStats& stats) override {
        prune();
        pass_held();
        stats.records_mapped += records_taken_;
        stats.records_shuffled += records_passed_;
    }

private:
    struct Entry {
        std::size_t offset;
        std::uint64_t order;
    };

    /// So many of the records that were passed on have keys up to this one.
    struct Bucket {
        std::string last_key;
        std::uint64_t records;
    };

    void consume(std::string_view records) override {
        for_each_record(records, [this](const char* start, const Record& record) {
            ++records_taken_;
            if (!is_too_late(record.key())) [[unlikely]] {
                entries_.push_back({held_.size(), order()});
                held_.append({start, record.end()});
            }
        });
        const auto memory = [this] { return held_.size() + 2 * entries_.size() * sizeof(Entry); };
        if (entries_.size() / 2 > count_ || memory() > share_) {
            prune();
            if (memory() > share_ / 4 * 3) {
                fill_buckets();
                pass_held();
            }
        }
    }

    [[nodiscard]] bool precedes(Entry a, Entry b) const {
        const int order = key_of(a).compare(key_of(b));
        return order != 0 ? order < 0 : a.offset < b.offset;
    }

    /// Returns the entry that `index` others precede, and leaves only those in `entries`.
    Entry rank(std::vector<Entry>& entries, std::size_t index) const {
        std::nth_element(entries.begin(), entries.begin() + static_cast<std::ptrdiff_t>(index), entries.end(),
                         [this](Entry a, Entry b) { return precedes(a, b); });
        const Entry found = entries[index];
        entries.resize(index);
        return found;
    }

    void prune() {
        if (entries_.size() <= count_) {
            return;
        }
        std::vector<Entry> ranked = entries_;
        const Entry first_dropped = rank(ranked, count_);
        std::erase_if(entries_, [&](Entry entry) { return !precedes(entry, first_dropped); });
        cut_off_at(key_of(first_dropped));

        std::size_t size = 0;
        for (Entry& entry : entries_) {
            const std::string_view record = bytes_of(entry);
            std::memmove(held_.data() + size, record.data(), record.size());
            entry.offset = std::exchange(size, size + record.size());
        }
        held_.truncate(size);
    }

    /// Sums up the held records in four buckets, each half the size of the one above it. Once the buckets
    /// count enough records, the last key of those is a cutoff.
    void fill_buckets() {
        constexpr std::size_t most_buckets = 512;
        constexpr std::size_t longest_key = 128;
        std::vector<Entry> ranked = entries_;
        for (int left = 4; left > 0 && !ranked.empty() && buckets_.size() < most_buckets; --left) {
            const std::size_t size = ranked.size();
            const std::string_view last_key = key_of(rank(ranked, size - 1));
            if (const std::size_t lower = left > 1 ? size / 2 : 0; lower < ranked.size()) {
                rank(ranked, lower);
            }
            if (last_key.size() <= longest_key) {
                buckets_.insert(std::ranges::upper_bound(buckets_, last_key, {}, &Bucket::last_key),
                                {std::string(last_key), size - ranked.size()});
            }
        }
        std::uint64_t records = 0;
        for (auto bucket = buckets_.begin(); bucket != buckets_.end(); ++bucket) {
            if ((records += bucket->records) >= count_) {
                cut_off_at(bucket->last_key);
                buckets_.erase(bucket + 1, buckets_.end());
                return;
            }
        }
    }

    void pass_held() {
        for (const Entry entry : entries_) {
            records_passed_ += shuffle_->add(thread_, entry.order, bytes_of(entry));
        }
        entries_.clear();
        held_.clear();
    }

    [[nodiscard]] std::string_view key_of(Entry entry) const {
        return Record(held_.data() + entry.offset).key();
    }

    [[nodiscard]] std::string_view bytes_of(Entry entry) const {
        const char* const start = held_.data() + entry.offset;
        return {start, Record(start).end()};
    }

    Shuffle* shuffle_;
    std::size_t thread_;
    std::uint64_t count_;
    std::size_t share_;
    std::uint64_t records_taken_ = 0;
    std::uint64_t records_passed_ = 0;
    Buffer held_;
    /// In input order.
    std::vector<Entry> entries_;
    /// In key order.
    std::vector<Bucket> buckets_;
};

MAPFOLD_CORE LimitInput::LimitInput(RunState& run, Shuffle& shuffle, std::uint64_t count)
    : run_(&run), shuffle_(&shuffle), count_(count), writers_(run.pool.size()) {}

MAPFOLD_CORE LimitInput::~LimitInput() = default;

MAPFOLD_OPTIONAL LimitWriter& LimitInput::open(Worker& worker) {
    LimitWriter& writer =
        writers_.of(worker, [&] { return new PruningWriter<>(*run_, *shuffle_, worker.index, count_); });
    writer.serve(worker);
    return writer;
}

MAPFOLD_CORE void LimitInput::close() {
    for (const auto& writer : writers_.all()) {
        if (writer) {
            writer->finish(run_->stats);
        }
    }
}

} // namespace mapfold::detail
