#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace mapfold::detail {

/// A few thousand sorted words. A table of even intervals narrows a search to a few of them, and a binary
/// search with no branch does the rest. Several searches run at a time, so that their loads overlap.
class SortedWords {
public:
    static constexpr std::size_t width = 8;

    /// There is at least one word, and each is below the largest possible one.
    explicit SortedWords(std::vector<std::uint64_t> words)
        : words_(std::move(words)), least_(words_.front()), span_(words_.back() - least_) {
        while (span_ >> shift_ >= 12 * words_.size()) {
            ++shift_;
        }
        before_ = std::vector<std::uint16_t>(interval(words_.back()) + 1);
        for (const std::uint64_t word : words_) {
            ++before_[interval(word)];
        }
        std::size_t most = 0;
        for (std::size_t total = 0; std::uint16_t& entry : before_) {
            most = std::max<std::size_t>(most, entry);
            total += std::exchange(entry, static_cast<std::uint16_t>(total));
        }
        first_step_ = std::bit_floor(most);
        for (std::size_t i = 0; i < 2 * first_step_; ++i) {
            words_.push_back(~std::uint64_t{0});
        }
    }

    /// There is a word at every rank.
    [[nodiscard]] std::uint64_t operator[](std::size_t rank) const { return words_[rank]; }

    /// How many words lie below each of `wanted`. Reads and writes a whole multiple of `width`.
    void rank(const std::uint64_t* __restrict wanted, std::size_t count,
              std::size_t* __restrict ranks) const {
        for (std::size_t first = 0; first < count; first += width) {
            std::size_t below[width];
#pragma GCC unroll 8
            for (std::size_t i = 0; i < width; ++i) {
                below[i] = before_[interval(wanted[first + i])];
            }
            for (std::size_t step = first_step_; step != 0; step /= 2) {
                const std::uint64_t* const probe = words_.data() + step - 1;
#pragma GCC unroll 8
                for (std::size_t i = 0; i < width; ++i) {
                    below[i] += step & (0 - static_cast<std::size_t>(probe[below[i]] < wanted[first + i]));
                }
            }
#pragma GCC unroll 8
            for (std::size_t i = 0; i < width; ++i) {
                ranks[first + i] = below[i];
            }
        }
    }

private:
    [[nodiscard]] std::size_t interval(std::uint64_t word) const {
        return std::min(std::max(word, least_) - least_, span_) >> shift_;
    }

    std::vector<std::uint64_t> words_;
    std::uint64_t least_;
    std::uint64_t span_;
    unsigned shift_ = 0;
    /// How many words precede each interval.
    std::vector<std::uint16_t> before_;
    std::size_t first_step_ = 0;
};

} // namespace mapfold::detail
