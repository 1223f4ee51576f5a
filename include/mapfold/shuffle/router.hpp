#pragma once

#include <mapfold/record/scalar_bytes.hpp>
#include <mapfold/shuffle/record.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace mapfold::detail {

inline std::size_t common_prefix(std::string_view a, std::string_view b) {
    return static_cast<std::size_t>(std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin());
}

/// Cuts the keys into ranges, in key order. A key's range is the number of splitters that are not above it.
///
/// The search compares only a key's digest: its eight bytes after those that all the splitters share. Whole
/// keys are compared where digests tie, so the ranges are exact.
class Router {
public:
    /// How many keys are searched for in step, so that their loads overlap.
    static constexpr std::size_t width = 8;

    /// One range for everything.
    Router() : digests_{last_digest} {}

    /// At most `most_ranges`, a power of two from 4 up, that share out `sample`, which is sorted. Different
    /// keys in the sample never all fall in one range.
    Router(const std::vector<std::string_view>& sample, std::size_t most_ranges, Cut how) : cut_(how) {
        std::string_view previous;
        for (std::size_t i = 1; i < most_ranges; ++i) {
            const std::string_view key = sample[i * sample.size() / most_ranges];
            if (i == 1 || key != previous) {
                splitters_.emplace_back(key);
            } else if (splitters_.back() == key) {
                // Picked twice, so it is heavy: the very next key starts a range, and it has one to itself.
                splitters_.emplace_back(key).push_back('\0');
            }
            previous = key;
        }
        prefix_ = padded(splitters_.front());
        prefix_size_ = common_prefix(splitters_.front(), splitters_.back());
        levels_ = static_cast<unsigned>(std::bit_width(splitters_.size()));
        digests_.assign(std::size_t{1} << levels_, last_digest);
        for (std::size_t i = 0; i < splitters_.size(); ++i) {
            digests_[i] = digest({padded(splitters_[i]).data(), splitters_[i].size()});
        }
        // A heap-ordered search tree: node `i` has the children 2i and 2i + 1.
        tree_.resize(digests_.size());
        for (std::size_t node = 1; node < tree_.size(); ++node) {
            const auto below = levels_ - static_cast<unsigned>(std::bit_width(node));
            tree_[node] = digests_[((2 * node + 1) << below) - tree_.size() - 1];
        }
    }

    [[nodiscard]] std::size_t ranges() const { return splitters_.size() + 1; }
    [[nodiscard]] Cut cut() const { return cut_; }

    /// How many leading bytes all the keys of a range have in common, at least.
    [[nodiscard]] std::size_t shared_bytes(std::size_t range) const {
        return range == 0 || range == splitters_.size()
            ? 0
            : common_prefix(splitters_[range - 1], splitters_[range]);
    }

    /// Finds the ranges of `count` records in a padded buffer, given their `digests`. It reads and writes
    /// whole multiples of `width`.
    [[gnu::always_inline]] void route(const char* const* records, const std::uint64_t* digests,
                                      std::size_t count, std::size_t* ranges) const {
        const std::uint64_t* const tree = tree_.data();
        for (std::size_t first = 0; first < count; first += width) {
            std::size_t node[width];
            std::fill_n(node, width, 1);
            for (unsigned level = levels_; level != 0; --level) {
#pragma GCC unroll 8
                for (std::size_t i = 0; i < width; ++i) {
                    node[i] = 2 * node[i] + (tree[node[i]] < digests[first + i] ? 1 : 0);
                }
            }
            std::copy_n(node, width, ranges + first);
        }
        const std::uint64_t* const above = digests_.data();
        for (std::size_t i = 0, leaves = digests_.size(); i < count; ++i) {
            ranges[i] -= leaves;
            if (above[ranges[i]] == digests[i]) [[unlikely]] {
                ranges[i] = break_tie(Record(records[i]).cut(cut_), ranges[i]);
            }
        }
    }

    [[nodiscard, gnu::always_inline]] std::uint64_t digest(std::string_view key) const {
        if (prefix_size_ != 0
            && !(key.size() >= prefix_size_ && same_bytes(key.data(), prefix_.data(), prefix_size_)))
            [[unlikely]] {
            return key < std::string_view(prefix_.data(), prefix_size_) ? 0 : last_digest;
        }
        return __builtin_bswap64(
            first_bytes(key.data() + prefix_size_, std::min<std::size_t>(key.size() - prefix_size_, 8))
                .first);
    }

private:
    static constexpr std::uint64_t last_digest = ~std::uint64_t{0};

    static std::string padded(std::string_view bytes) {
        std::string copy(bytes.size() + padding, '\0');
        bytes.copy(copy.data(), bytes.size());
        return copy;
    }

    /// Gallops from the first splitter with the key's digest: there is seldom more than one.
    [[nodiscard, gnu::noinline]] std::size_t break_tie(std::string_view key, std::size_t low) const {
        std::size_t high = low;
        for (std::size_t step = 1; high < splitters_.size() && splitters_[high] <= key; step *= 2) {
            low = high + 1;
            high += step;
        }
        const std::string* const first = splitters_.data();
        return static_cast<std::size_t>(
            std::upper_bound(first + low, first + std::min(high, splitters_.size()), key) - first);
    }

    Cut cut_ = Cut::by_group;
    std::vector<std::string> splitters_;
    std::string prefix_;
    std::size_t prefix_size_ = 0;
    unsigned levels_ = 0;
    std::vector<std::uint64_t> digests_;
    std::vector<std::uint64_t> tree_;
};

} // namespace mapfold::detail
