#pragma once

#include <mapfold/shuffle/workspace.hpp>

namespace mapfold::detail {

/// Decides, from how often keys miss, what a combining table is worth. It changes only the speed of a run.
///
/// A hit in a table that fits the cache is several times cheaper than a trip through the shuffle. A hit in a
/// larger one is not, so the table outgrows the cache only when nearly everything hits.
class TablePolicy {
public:
    enum class Mode : std::uint8_t {
        /// New keys enter the table.
        filling,
        /// The table keeps the keys that it has, which are the common ones. The rest go straight on.
        frozen,
        /// There is no table.
        bypassed
    };

    [[nodiscard]] Mode mode() const { return mode_; }

    /// Counts a batch. False if the table should now be emptied.
    bool count(std::size_t records, std::size_t misses) {
        all_records_ += records;
        records_ += records;
        misses_ += misses;
        if (mode_ == Mode::bypassed && all_records_ >= retry_at_) {
            restart();
        } else if (mode_ == Mode::frozen && records_ > 8192) {
            // The data has moved on, as sorted input always does.
            return take_miss_rate() < (1 + miss_rate_) / 2;
        }
        return true;
    }

    /// Chooses the mode for a full table of `keys` keys in `bytes` bytes. If it goes on filling, it should
    /// grow.
    void reconsider(std::size_t keys, std::size_t bytes) {
        if (misses_ <= keys / 4) {
            return;
        }
        const double before = std::exchange(miss_rate_, take_miss_rate());
        if (keys < 50'000 || miss_rate_ < 0.22) {
            return;
        }
        if (miss_rate_ > 0.8) {
            bypass();
        } else if (bytes > 8 * mebibyte || miss_rate_ > 0.95 * before) {
            mode_ = Mode::frozen;
        }
    }

    /// The data may change, so the table gets another try, ever more rarely.
    void bypass(std::uint64_t at_least = 0) {
        mode_ = Mode::bypassed;
        retry_at_ = std::max(16 * all_records_, at_least);
    }

    /// The table is empty again.
    void restart() {
        mode_ = Mode::filling;
        records_ = misses_ = 0;
    }

private:
    double take_miss_rate() {
        return static_cast<double>(std::exchange(misses_, 0))
            / static_cast<double>(std::exchange(records_, 0));
    }

    Mode mode_ = Mode::filling;
    std::uint64_t all_records_ = 0;
    std::uint64_t retry_at_ = 0;
    std::uint64_t records_ = 0;
    std::uint64_t misses_ = 0;
    double miss_rate_ = 1;
};

} // namespace mapfold::detail
