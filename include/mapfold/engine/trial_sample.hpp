// The real values that a user's combiner is tried on. They are chosen by their hashes, so they come from the
// whole input, and are the same however it was split.
#pragma once

#include <mapfold/engine/combiner_calls.hpp>
#include <mapfold/laws/trial.hpp>

#include <map>
#include <vector>

namespace mapfold::detail {

/// For each of the least hashes that it is offered, the first few records.
template <class...>
class LeastHashes {
public:
    /// A record, and its place in the input.
    struct SampledRecord {
        /// The order of its task, and a number that rises within the task.
        std::pair<std::uint64_t, std::uint64_t> place;
        std::string bytes;
    };

    LeastHashes(std::size_t hashes, std::size_t records_each) : most_hashes_(hashes), each_(records_each) {
        settled_.fill(none);
    }

    /// A quick test that is false for nearly all the records that would not be kept.
    [[nodiscard, gnu::always_inline]] bool wants(std::uint64_t hash) const {
        // One branch, since each of the three alone could be a guess.
        const std::size_t is_low = hash < bound_ ? 1 : 0;
        const std::size_t slot = hash % settled_.size() * is_low;
        return (is_low & (settled_[slot] != hash ? 1U : 0U) & (settled_[slot ^ 1] != hash ? 1U : 0U)) != 0;
    }

    void keep(std::uint64_t hash, SampledRecord record) {
        if (hash >= bound_) {
            return;
        }
        std::vector<SampledRecord>& records = kept_[hash];
        bytes_ += record.bytes.size();
        const auto after = std::ranges::upper_bound(records, record.place, {}, &SampledRecord::place);
        records.insert(after, std::move(record));
        if (records.size() > each_) {
            drop_last(records);
        }
        if (records.size() == each_) {
            const std::size_t slot = hash % settled_.size();
            settled_[settled_[slot] >= bound_ ? slot : slot ^ 1] = hash;
        }
        while (kept_.size() > most_hashes_ || bytes_ > most_bytes) {
            lower_bound_to(kept_.rbegin()->first);
        }
    }

    void absorb(const LeastHashes& other) {
        lower_bound_to(std::min(bound_, other.bound_));
        other.for_each([this](std::uint64_t hash, const SampledRecord& record) { keep(hash, record); });
    }

    /// Calls `f(hash, record)`.
    void for_each(auto f) const {
        for (const auto& [hash, records] : kept_) {
            for (const SampledRecord& record : records) {
                f(hash, record);
            }
        }
    }

private:
    static constexpr std::uint64_t none = ~std::uint64_t{0};
    static constexpr std::size_t most_bytes = 512 * kibibyte;

    void drop_last(std::vector<SampledRecord>& records) {
        bytes_ -= records.back().bytes.size();
        records.pop_back();
    }

    void lower_bound_to(std::uint64_t bound) {
        bound_ = bound;
        for (auto last = kept_.lower_bound(bound); last != kept_.end(); last = kept_.erase(last)) {
            while (!last->second.empty()) {
                drop_last(last->second);
            }
        }
    }

    std::size_t most_hashes_;
    std::size_t each_;
    /// Only hashes below this are kept.
    std::uint64_t bound_ = none;
    /// A cache of the hashes that have all their records.
    std::array<std::uint64_t, 2048> settled_{};
    std::map<std::uint64_t, std::vector<SampledRecord>> kept_;
    std::size_t bytes_ = 0;
};

/// Two samples: one of different pairs, which gives keys with many values a wide choice of them, and one of
/// keys with their first values, for jobs in which every key has few.
template <class... Lazy>
class TrialSample {
    using SampledRecord = typename LeastHashes<Lazy...>::SampledRecord;

public:
    /// Records come in input order. `key` is the hash of the key.
    [[gnu::always_inline]] void offer(std::uint64_t order, const char* start, const Record& record,
                                      std::uint64_t key) {
        const std::string_view value = record.value();
        const std::uint64_t pair =
            RawKeyTable::mix(value.size() <= 16 ? first_bytes(value.data(), value.size())
                                                : WordPair{RawKeyTable::hash(value), 0},
                             key);
        if (pairs_.wants(pair) || keys_.wants(key)) [[unlikely]] {
            keep(order, {start, record.end()}, key, pair);
        }
    }

    void absorb(const TrialSample& other) {
        pairs_.absorb(other.pairs_);
        keys_.absorb(other.keys_);
    }

    /// Tries the combiners on each key's values, in input order. Those of different keys never meet.
    void try_with(const CombinerCalls& calls) const {
        std::map<std::string_view, std::map<decltype(SampledRecord::place), std::string>> by_key;
        const auto add = [&](std::uint64_t /*hash*/, const SampledRecord& record) {
            by_key[Record(record.bytes.data()).key()][record.place] =
                record.bytes + std::string(padding, '\0');
        };
        pairs_.for_each(add);
        keys_.for_each(add);
        for (const auto& [key, records] : by_key) {
            // Each trial takes values from all over the input.
            std::vector<std::vector<const char*>> trials((records.size() + laws::most_tried - 1)
                                                         / laws::most_tried);
            for (std::size_t i = 0; const auto& [place, bytes] : records) {
                trials[i++ % trials.size()].push_back(bytes.data());
            }
            std::ranges::for_each(trials, calls.try_on);
        }
    }

private:
    [[gnu::noinline]] void keep(std::uint64_t order, std::string_view record, std::uint64_t key,
                                std::uint64_t pair) {
        ++count_;
        if (record.size() <= 128 * kibibyte && pairs_.wants(pair)) {
            pairs_.keep(pair, {{order, count_}, std::string(record)});
        }
        // So few bytes never reach the sample's limit, at which it would matter how the input was split.
        if (record.size() <= 256 && keys_.wants(key)) {
            keys_.keep(key, {{order, count_}, std::string(record)});
        }
    }

    LeastHashes<Lazy...> pairs_{512, 1};
    LeastHashes<Lazy...> keys_{128, 8};
    std::uint64_t count_ = 0;
};

} // namespace mapfold::detail
