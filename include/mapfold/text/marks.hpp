// Finding the bytes of a text that pass a test, a block at a time.
#pragma once

#include <mapfold/record/lanes.hpp>

#include <type_traits>

namespace mapfold::detail {

/// A word whose lowest `count` bits are set.
constexpr std::uint64_t low_bits(std::size_t count) {
    return count < 64 ? (std::uint64_t{1} << count) - 1 : ~std::uint64_t{0};
}

/// The place of the lowest set bit, which must exist.
constexpr std::size_t lowest_bit(std::uint64_t bits) { return static_cast<unsigned>(__builtin_ctzll(bits)); }

/// A test for one byte value. Tests take either one `unsigned char` or `Lanes` of them.
constexpr auto is_byte(char byte) {
    return [wanted = static_cast<unsigned char>(byte)](auto bytes) { return bytes == wanted; };
}

/// `is_padded` for code that may also run while compiling.
[[gnu::always_inline]] constexpr bool may_read_past(std::string_view text) {
    return !std::is_constant_evaluated() && is_padded(text.data());
}

/// One bit for each of the first `size` bytes, 64 at most, that passes `test`.
constexpr std::uint64_t mark_bytewise(const char* bytes, std::size_t size, auto test) {
    std::uint64_t marks = 0;
    for (std::size_t i = 0; i < size; ++i) {
        marks |= std::uint64_t{test(static_cast<unsigned char>(bytes[i])) != 0} << i;
    }
    return marks;
}

/// One bit for each byte that passes `test` among the 64 at `offset`, or as many as `text` has there.
[[gnu::always_inline]] constexpr std::uint64_t mark(std::string_view text, std::size_t offset, bool padded,
                                                    auto test) {
    const std::size_t left = text.size() - offset;
    if (padded) [[likely]] {
        return bit_mask<64>(unbounded(text.data() + offset), test) & low_bits(left);
    }
    return mark_bytewise(text.data() + offset, left < 64 ? left : 64, test);
}

/// Walks the marked offsets of a text. `mark_block(offset)` gives the marks of the 64 bytes there.
struct MarkWalk {
    std::uint64_t marks = 0;
    std::size_t block = 0;

    /// The next marked offset, or `size` if none is left.
    [[gnu::always_inline]] constexpr std::size_t next(std::size_t size, auto mark_block) {
        while (marks == 0) {
            if (block + 64 >= size) [[likely]] {
                return size;
            }
            block += 64;
            marks = mark_block(block);
        }
        const std::size_t offset = block + lowest_bit(marks);
        marks &= marks - 1;
        return offset;
    }
};

} // namespace mapfold::detail
