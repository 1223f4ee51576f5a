// The arithmetic that Hadoop's partitioners share.
#pragma once

#include <mapfold/record/stable_hash.hpp>

namespace mapfold::detail {

/// h = 31 * h + byte over signed bytes, wrapping at 32 bits. It is an `Out` for `write_text`.
struct JavaHash {
    std::uint32_t value;

    constexpr void append(std::string_view bytes) {
        for (; bytes.size() > 8; bytes.remove_prefix(8)) {
            append_word(bytes.data(), 8);
        }
        if (!bytes.empty()) {
            append_word(bytes.data(), bytes.size());
        }
    }

    constexpr void step(std::uint32_t unit) { value = 31 * value + unit; }

    /// The sign is masked off, not negated: of 10 parts, -1 gets 7 and the smallest `int` gets 0.
    [[nodiscard]] constexpr std::size_t part(std::size_t parts) const {
        const std::uint32_t positive = value & 0x7FFFFFFF;
        return parts > positive ? positive : positive % static_cast<std::uint32_t>(parts);
    }

private:
    static constexpr auto powers = [] {
        std::array<std::uint32_t, 9> of_31{1};
        for (std::size_t i = 1; i < of_31.size(); ++i) {
            of_31[i] = 31 * of_31[i - 1];
        }
        return of_31;
    }();

    /// The hash from 0 of eight unsigned bytes: neighbours are joined in pairs, then in fours.
    static constexpr std::uint32_t polynomial(std::uint64_t word) {
        constexpr std::uint64_t even_bytes = 0x00FF00FF00FF00FF;
        constexpr std::uint64_t even_pairs = 0x0000FFFF0000FFFF;
        const std::uint64_t pairs = (word & even_bytes) * powers[1] + (word >> 8 & even_bytes);
        const std::uint64_t fours = (pairs & even_pairs) * powers[2] + (pairs >> 16 & even_pairs);
        return static_cast<std::uint32_t>(fours * powers[4] + (fours >> 32));
    }

    /// Leading zero bytes add nothing, and a signed byte is 128 less than itself with the top bit flipped.
    [[gnu::always_inline]] constexpr void append_word(const char* bytes, std::size_t size) {
        constexpr std::uint64_t top_bits = 0x8080808080808080;
        const std::uint64_t word = little_endian(bytes, size) << 8 * (8 - size);
        value = value * powers[size] + (polynomial(word ^ top_bits) - polynomial(top_bits));
    }
};

} // namespace mapfold::detail
