#pragma once

#include <mapfold/engine/combiner_calls.hpp>
#include <mapfold/engine/heap_watch.hpp>
#include <mapfold/engine/run_state.hpp>
#include <mapfold/engine/table_policy.hpp>
#include <mapfold/engine/waiting_room.hpp>
#include <mapfold/shuffle/shuffle.hpp>

namespace mapfold::detail {

/// Folds each key's values into a state, for as long as keys repeat often enough to pay for it. Other records
/// go on to the shuffle as they are, and the reduce folds them.
///
/// If the combiner needs order, a key's state holds its first values and precedes the rest in the shuffle.
/// So a table that has once turned a key away, or been emptied, takes no new key again.
class alignas(128) CombiningTable {
public:
    std::uint64_t records_taken = 0;
    std::uint64_t records_passed = 0;

    /// `lane` is the writer of `shuffle` that is this table's alone.
    CombiningTable(RunState& run, const CombinerCalls& calls, Shuffle& shuffle, std::size_t lane)
        : run_(&run), calls_(calls), shuffle_(&shuffle), lane_(lane), limit_(run.workspace.budget.table()),
          table_(calls.state) {}

    void fold(std::string_view records) {
        while (!records.empty()) {
            if (policy_.mode() == Mode::bypassed) {
                return bypass(records);
            }
            const std::size_t most = std::min(Probes::most, records.size() / Record::header_size);
            // A guess; `settle` makes more room for keys that are longer.
            const std::size_t key_bytes = std::min(records.size(), 16 * kibibyte);
            if (policy_.mode() == Mode::filling && !table_.has_room(most, key_bytes)) {
                make_room(most, key_bytes);
            } else {
                fold_some(records);
            }
        }
    }

    /// Passes `records` on as they are. Where order counts, the table must be closed.
    void bypass(std::string_view records) {
        const std::size_t count = pass(records);
        records_taken += count;
        policy_.count(count, 0);
        if (policy_.mode() == Mode::bypassed && !calls_.needs_order && policy_.is_worth_retrying()) {
            policy_.restart();
        }
    }

    /// Counts the values that took the last shortcut. Another is worth opening only while the table is about
    /// the size of the first cache, since a shortcut cannot fetch ahead.
    Shortcut renew_shortcut(std::size_t unused, bool is_wanted) {
        const std::size_t hits = shortcuts_.end(unused, records_taken);
        records_taken += hits;
        policy_.count(hits, 0);
        heap_.count_folded(hits * record_size_);
        if (!is_wanted || table_.size() == 0 || table_.used_bytes() + heap_.bytes() > 64 * kibibyte) {
            return {};
        }
        // States grow no further unseen than `heap_` allows.
        return {shortcuts_.begin(free_bytes() / 32 / record_size_, records_taken), table_.finder()};
    }

    void close() {
        pass_states();
        table_.reset();
        policy_.bypass();
    }

private:
    using Mode = TablePolicy::Mode;

    /// States up to this size may replace a smaller record: `policy_` keeps that rare.
    static constexpr std::size_t small_state = 512;

    /// Takes up to `Probes::most` from the front of `records`.
    void fold_some(std::string_view& records) {
        const std::size_t bytes = records.size();
        const std::size_t keys = table_.size() + waiting_.keys();
        const bool is_short = table_.has_short_keys();
        const CombinerCalls::Loops& loops = is_short ? calls_.short_keys : calls_.long_keys;
        Probes probes;
        std::size_t count = 0;
        if (calls_.quick_heap != nullptr) {
            count = find_slots<32>(records, probes);
        } else if (table_.used_bytes() <= 32 * kibibyte) {
            count = loops.add_directly(table_, records, probes);
        } else {
            count = is_short ? find_slots<16>(records, probes) : find_slots<32>(records, probes);
            loops.add_prefetching(table_, probes);
        }
        heap_.count_folded(bytes - records.size());
        record_size_ = (bytes - records.size()) / count;
        for (std::size_t i = 0; i < probes.count; ++i) {
            settle(probes.records[i], probes.slots[i]);
        }
        records_taken += count;
        const std::size_t new_keys = table_.size() + waiting_.keys() - keys;
        if (is_full_ && has_outgrown_records()) {
            close();
        } else if (is_full_) {
            start_again();
        }
        policy_.count(count, new_keys + pass_and_clear(turned_away_));
        if (policy_.has_gone_stale()) {
            start_again();
            table_.reset();
        } else if (calls_.heap != nullptr && heap_.is_due(free_bytes(), table_.used_bytes())) {
            measure_heap();
        }
    }

    template <std::size_t Width>
    std::size_t find_slots(std::string_view& records, Probes& probes) const {
        const RawKeyTable::Finder finder = table_.finder();
        const char* at = records.data();
        const char* const end = at + records.size();
        std::size_t count = 0;
        for (; at != end && count < Probes::most; ++count) {
            const Record record(probes.records[count] = at);
            __builtin_prefetch(probes.slots[count] = finder.slot(RawKeyTable::hash<Width>(record.key())));
            at = record.end();
            // Another thread may have written them.
            __builtin_prefetch(at + 1024);
        }
        records = {at, end};
        return probes.count = count;
    }

    /// Deals with a record whose key is new, or lies past its own slot.
    void settle(const char* start, RawKeyTable::Slot* slot) {
        const Record record(start);
        const std::string_view bytes(start, record.end());
        // A wider comparison would wait for bytes of the entry that were never fetched.
        void* const state =
            record.key().size() <= 16 ? table_.find<16>(slot, record.key()) : table_.find(slot, record.key());
        if (state != nullptr && !is_full_) {
            add(state, start);
        } else if (policy_.mode() == Mode::frozen || !has_room_for(record.key())) {
            turned_away_.commit(copy_padded(turned_away_.room(bytes.size()), start, bytes.size()));
        } else if (waiting_.keys() == 0 && last_heap_ <= std::max(small_state, bytes.size())) {
            admit(slot, record.key(), start);
        } else {
            wait(slot, record.key(), bytes);
        }
    }

    void add(void* state, const char* record) {
        if (calls_.quick_heap == nullptr) {
            return calls_.add(state, record);
        }
        const std::size_t before = calls_.quick_heap(state);
        calls_.add(state, record);
        // Steady growth is left to `measure_heap`.
        if (const std::size_t after = calls_.quick_heap(state); after > 4 * before + small_state) {
            heap_.count_growth(after - before);
            last_heap_ = after;
            is_full_ = is_full_ || free_bytes() == 0 || has_outgrown_records();
        }
    }

    /// The index has room already, so this moves no slot.
    bool has_room_for(std::string_view key) {
        is_full_ = is_full_ || !table_.reserve(1, key.size(), table_.memory() + free_bytes());
        return !is_full_;
    }

    void* admit(RawKeyTable::Slot* slot, std::string_view key, const char* record) {
        void* const state = table_.insert(slot, key, [&](void* address) { calls_.lift(address, record); });
        if (calls_.heap != nullptr) {
            last_heap_ = calls_.heap(state);
            heap_.count_new_state(last_heap_);
            is_full_ = heap_.bytes() > small_state && free_bytes() == 0;
        }
        return state;
    }

    void wait(RawKeyTable::Slot* slot, std::string_view key, std::string_view record) {
        if (!waiting_.reserve(key, free_bytes())) {
            is_full_ = true;
            return turned_away_.append(record);
        }
        if (const Buffer records = waiting_.add(key, record, last_heap_); !records.empty()) {
            void* const state = admit(slot, key, records.data());
            for_each_record({Record(records.data()).end(), records.view().end()},
                            [&](const char* start, const Record& /*record*/) { add(state, start); });
        }
        is_full_ = is_full_ || free_bytes() == 0;
    }

    [[nodiscard]] std::size_t free_bytes() const {
        return limit_ - std::min(table_.memory() + heap_.bytes() + waiting_.memory(), limit_);
    }

    [[nodiscard]] bool has_outgrown_records() const {
        // Many states that keep growing miss the cache with each value.
        return heap_.exceeds_records(std::min(8 * mebibyte, limit_ / 2))
            || (!calls_.needs_order && table_.size() > 1024 && heap_.keeps_growing(records_left()));
    }

    void make_room(std::size_t keys, std::size_t key_bytes) {
        if (policy_.suits_small_table(table_.size())) {
            return start_again();
        }
        // To grow, a table needs about three times the room of its entries.
        const std::size_t bytes_per_key = (3 * table_.used_bytes() + heap_.bytes()) / (table_.size() + 1) + 1;
        // Entries of over 16 MB outgrow the last cache, and then a hit costs as much as the shuffle does.
        policy_.reconsider(table_.size(), std::min(limit_, 48 * mebibyte) / bytes_per_key, records_left());
        if (policy_.mode() == Mode::filling
            && !table_.reserve(keys, key_bytes, table_.memory() + free_bytes())) {
            if (!calls_.needs_order) {
                return start_again();
            }
            policy_.freeze();
        }
        if (policy_.mode() == Mode::bypassed) {
            close();
        } else if (policy_.mode() == Mode::frozen) {
            pass_waiting();
        }
    }

    /// A guess at how many more records this table will be given.
    [[nodiscard]] double records_left() const {
        const auto taken = static_cast<double>(records_taken);
        const auto read = static_cast<double>(run_->bytes_read.load(std::memory_order_relaxed));
        const auto expected = static_cast<double>(run_->expected_bytes);
        const double all =
            read != 0 ? taken * expected / read : expected / 24 / static_cast<double>(run_->pool.size());
        return std::max(all - taken, taken);
    }

    void measure_heap() {
        std::size_t heap = 0;
        table_.for_each([&](std::string_view /*key*/, void* state) { heap += calls_.heap(state); });
        heap_.count_measured(heap);
        if (has_outgrown_records()) {
            close();
        } else if (free_bytes() < limit_ / 4 && heap != 0) {
            start_again();
        }
    }

    void start_again() {
        if (calls_.needs_order) {
            return close();
        }
        pass_states();
        policy_.restart();
    }

    void pass_states() {
        Buffer states;
        // The shuffle chooses its ranges from the first records, so those come from all over the table.
        const std::size_t stride = std::bit_floor(table_.used_bytes() / (2 * mebibyte) + 1);
        const auto pass_some = [&](bool is_sample) {
            table_.for_each([&, count = std::size_t{0}](std::string_view key, void* state) mutable {
                if (((count++ & (stride - 1)) == 0) == is_sample) {
                    calls_.write(states, key, state);
                }
                if (states.size() > 4 * kibibyte) {
                    pass_and_clear(states);
                }
            });
        };
        pass_some(true);
        if (stride > 1) {
            pass_some(false);
        }
        pass_and_clear(states);
        table_.clear();
        pass_waiting();
        heap_ = {};
        is_full_ = false;
    }

    void pass_waiting() {
        waiting_.drain([this](Buffer& records) { pass_and_clear(records); });
    }

    /// These two return how many records there were.
    std::size_t pass_and_clear(Buffer& records) {
        const std::size_t count = records.empty() ? 0 : pass(records.view());
        records.clear();
        return count;
    }
    std::size_t pass(std::string_view records) {
        const std::size_t count = shuffle_->add(lane_, 0, records);
        records_passed += count;
        return count;
    }

    RunState* run_;
    CombinerCalls calls_;
    Shuffle* shuffle_;
    std::size_t lane_;
    std::size_t limit_;
    RawKeyTable table_;
    TablePolicy policy_;
    ShortcutPolicy shortcuts_;
    /// The mean of the latest.
    std::size_t record_size_ = 1;
    Buffer turned_away_;
    /// Set when a batch's new states use up the memory.
    bool is_full_ = false;

    HeapWatch heap_;
    /// What the last state owned when it was made, or made much larger.
    std::size_t last_heap_ = 0;
    WaitingRoom waiting_;
};

} // namespace mapfold::detail
