// Combining on the map side.
#pragma once

#include <mapfold/engine/heap_bytes.hpp>
#include <mapfold/engine/intake.hpp>
#include <mapfold/engine/key_table.hpp>
#include <mapfold/engine/trial_sample.hpp>

namespace mapfold::detail {

template <class S>
[[noreturn, gnu::cold, gnu::noinline]] void rethrow_for_key(const Record& record) {
    Decoder::Strings strings;
    rethrow_at("key " + describe(Wire<S>::whole_key(record, strings)));
}

/// An intake that folds each key's values into a table, for as long as keys repeat often enough to pay for
/// it. Otherwise it passes the records on as they are, and the reduce combines them.
template <class S>
class CombiningIntake final : public Intake {
    using Fold = typename S::Fold;
    using State = typename Fold::State;
    using Table = KeyTable<State>;

public:
    TrialSample sample;

    static Intake* make(Execution& run, Shuffle& shuffle, const Worker& worker) {
        return new CombiningIntake(run, shuffle, worker);
    }

    void finish() override {
        empty_table();
        table_.reset();
    }

private:
    /// Records are hashed, and their slots fetched, this many ahead of their use.
    static constexpr std::size_t stride = 256;
    static constexpr bool owns_heap = !std::is_trivially_destructible_v<State>;

    CombiningIntake(Execution& run, Shuffle& shuffle, const Worker& worker)
        : Intake(run, shuffle, worker, false), limit_(run.workspace.budget.table()),
          bypass_until_(run.holds_combiners_back ? unlimited : 0) {}

    void consume(std::string_view records) override {
        if constexpr (any_needs_trial<typename S::Combiners>) {
            sample.offer(order(), records);
        }
        while (!records.empty()) {
            if (records_taken < bypass_until_) {
                return Intake::consume(records);
            }
            if (const std::size_t most = std::min(stride, records.size() / Record::header_size);
                table_.has_room(most, records.size())) {
                const std::size_t bytes = Scalar<typename S::Key> || table_.has_short_keys()
                    ? fold_some<16>(records)
                    : fold_some<32>(records);
                records.remove_prefix(bytes);
                watch_heap(bytes);
            } else {
                reconsider(most, records.size());
            }
        }
    }

    /// Folds up to `stride` records, and returns how many bytes they were.
    template <std::size_t Width>
    std::size_t fold_some(std::string_view records) {
        const auto table = table_.finder();
        const char* starts[stride];
        std::uint32_t* slots[stride];
        std::size_t count = 0;
        const char* at = records.data();
        for (const char* const end = at + records.size(); at != end && count < stride; ++count) {
            const Record record(starts[count] = at);
            __builtin_prefetch(slots[count] = table.slot(Table::template hash<Width>(record.key())));
            at = record.end();
        }
        if (table_.used_bytes() > 32 * kibibyte) {
            for (std::size_t i = 0; i < count; ++i) {
                __builtin_prefetch(table.entry(slots[i]), 1);
                if constexpr (sizeof(State) > 32) {
                    __builtin_prefetch(table.entry(slots[i]) + sizeof(State) + 16, 1);
                }
            }
        }
        std::size_t i = 0;
        try {
            for (Decoder::Strings unused; i < count; ++i) {
                const Record record(starts[i]);
                if (State* const state = table.template at<Width>(slots[i], record.key())) [[likely]] {
                    Fold::add(*state, Wire<S>::value(record, unused));
                } else {
                    fold_elsewhere(slots[i], starts[i]);
                }
            }
        } catch (...) {
            rethrow_for_key<S>(Record(starts[i]));
        }
        records_taken += count;
        return static_cast<std::size_t>(at - records.data());
    }

    [[gnu::noinline]] void fold_elsewhere(std::uint32_t* slot, const char* start) {
        const Record record(start);
        Decoder::Strings unused;
        const auto value = Wire<S>::value(record, unused);
        if (State* const state = table_.find(slot, record.key())) {
            Fold::add(*state, value);
        } else {
            heap_ += heap_bytes(table_.insert(slot, record.key(), Fold::lift(value)));
        }
    }

    /// The table is full: grows it, or starts it again, or does without it for a while.
    [[gnu::noinline]] void reconsider(std::size_t keys, std::size_t key_bytes) {
        const std::size_t new_keys = table_.size() - keys_before_;
        bool pays_to_grow = true;
        bool seldom_hits = false;
        if (new_keys > table_.size() / 4) {
            const double misses =
                static_cast<double>(new_keys) / static_cast<double>(records_taken - records_before_);
            // In sorted input, or beside one heavy key, a larger table hits no more often and only leaves the
            // cache.
            const bool improves = misses < 0.95 * std::exchange(misses_before_, misses) || misses < 0.25;
            seldom_hits = misses > 0.8;
            pays_to_grow = table_.size() < 50'000 || (improves && !seldom_hits);
            records_before_ = records_taken;
            keys_before_ = table_.size();
        }
        if (pays_to_grow && table_.grow(keys, key_bytes, limit_ - std::min(heap_, limit_))) {
            return;
        }
        empty_table();
        if (seldom_hits) {
            // The data may change, so the table gets another try, ever more rarely.
            records_before_ = bypass_until_ = records_taken * 16;
            table_.reset();
        }
    }

    /// Measuring the states' heap takes a walk over the table, so it is done only as often as they could have
    /// grown.
    void watch_heap(std::size_t bytes_folded) {
        if constexpr (owns_heap) {
            unwatched_ += bytes_folded;
            const auto free = [this] { return limit_ - std::min(table_.memory() + heap_, limit_); };
            if (free() != 0 && unwatched_ < (heap_ == 0 ? table_.used_bytes() : free() / 32)) {
                return;
            }
            unwatched_ = heap_ = 0;
            table_.for_each(
                [this](std::string_view /*key*/, const State& state) { heap_ += heap_bytes(state); });
            if (free() < limit_ / 4 && heap_ != 0) {
                empty_table();
            }
        }
    }

    [[gnu::noinline]] void empty_table() {
        Buffer partials;
        table_.for_each([&](std::string_view key, const State& state) {
            char* const start = partials.room(Record::overhead + key.size() + Packed::bound(state));
            char* const key_end = copy_padded(start + Record::header_size, key.data(), key.size());
            const char* const group_end = key_end - key.size() + Wire<S>::group_size(key);
            partials.commit(
                Record::seal(start, group_end, key_end, Packed::encode(key_end, state), Record::partial));
            if (partials.size() > 4 * kibibyte) {
                pass(partials.view());
                partials.clear();
            }
        });
        if (!partials.empty()) {
            pass(partials.view());
        }
        table_.clear();
        keys_before_ = heap_ = 0;
        records_before_ = records_taken;
    }

    Table table_;
    std::size_t limit_;
    std::uint64_t bypass_until_;
    std::uint64_t records_before_ = 0;
    std::size_t keys_before_ = 0;
    double misses_before_ = 1;
    std::size_t heap_ = 0;
    std::size_t unwatched_ = 0;
};

} // namespace mapfold::detail
