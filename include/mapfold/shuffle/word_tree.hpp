#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace mapfold::detail {

/// Sorted words, searched with no branch and several at a time, so that their loads overlap.
class WordTree {
public:
    static constexpr std::size_t width = 8;

    /// Every word is below the largest possible one.
    explicit WordTree(std::vector<std::uint64_t> words)
        : height_(static_cast<unsigned>(std::bit_width(words.size()))), sorted_(std::move(words)) {
        sorted_.resize(std::size_t{1} << height_, ~std::uint64_t{0});
        // Node `i` has the children 2i and 2i + 1.
        nodes_.resize(sorted_.size());
        for (std::size_t node = 1; node < nodes_.size(); ++node) {
            const auto below = height_ - static_cast<unsigned>(std::bit_width(node));
            nodes_[node] = sorted_[((2 * node + 1) << below) - nodes_.size() - 1];
        }
    }

    [[nodiscard]] const std::uint64_t* sorted() const { return sorted_.data(); }

    /// How many words lie below each of `wanted`. Reads and writes a whole multiple of `width`.
    void rank(const std::uint64_t* wanted, std::size_t count, std::size_t* ranks) const {
        const std::uint64_t* const nodes = nodes_.data();
        for (std::size_t first = 0; first < count; first += width) {
            std::size_t node[width];
            std::fill_n(node, width, 1);
            for (unsigned level = height_; level != 0; --level) {
#pragma GCC unroll 8
                for (std::size_t i = 0; i < width; ++i) {
                    node[i] = 2 * node[i] + (nodes[node[i]] < wanted[first + i] ? 1 : 0);
                }
            }
            for (std::size_t i = 0, leaves = nodes_.size(); i < width; ++i) {
                ranks[first + i] = node[i] - leaves;
            }
        }
    }

private:
    unsigned height_;
    std::vector<std::uint64_t> sorted_;
    std::vector<std::uint64_t> nodes_;
};

} // namespace mapfold::detail
