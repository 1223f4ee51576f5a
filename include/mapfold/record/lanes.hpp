// Looking at many bytes in one step, and knowing where that is safe.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace mapfold {

/// Text that is followed by 64 more readable bytes, so that a parser may load whole vectors from any part.
struct PaddedText : std::string_view {
    constexpr PaddedText() = default;
    /// The caller vouches for the bytes after `text`.
    constexpr explicit PaddedText(std::string_view text) : std::string_view(text) {}
};

} // namespace mapfold

namespace mapfold::detail {

static_assert(std::endian::native == std::endian::little, "mapfold: needs a little-endian processor");

/// The engine's buffers have this many readable bytes after their end.
inline constexpr std::size_t padding = 64;

template <class T>
[[gnu::always_inline]] inline T load(const char* from) {
    T x;
    std::memcpy(&x, from, sizeof x);
    return x;
}

template <class T>
[[gnu::always_inline]] inline void store(char* to, T x) {
    std::memcpy(to, &x, sizeof x);
}

/// Sixteen bytes in the compilers' portable vector type: `load<Lanes>(p) == '\n'` compares them all.
using Lanes [[gnu::vector_size(16)]] = unsigned char;

/// One bit for each lane of a comparison's result, the first byte's lowest.
[[gnu::always_inline]] inline std::uint32_t bit_mask(auto compared) {
#ifdef __SSE2__
    using Chars [[gnu::vector_size(16)]] = char;
    return static_cast<std::uint32_t>(__builtin_ia32_pmovmskb128(std::bit_cast<Chars>(compared)));
#else
    using Words [[gnu::vector_size(16)]] = std::uint64_t;
    // The product adds up each byte's own bit in the top byte.
    const auto gather = [](std::uint64_t word) {
        return (word & 0x8040201008040201) * 0x0101010101010101 >> 56;
    };
    const auto words = std::bit_cast<Words>(compared);
    return static_cast<std::uint32_t>(gather(words[0]) | gather(words[1]) << 8);
#endif
}

/// One bit for each of the `Count` bytes at `from` whose lane passes `test`.
template <std::size_t Count>
[[gnu::always_inline]] inline std::uint64_t bit_mask(const char* from, auto test) {
    if constexpr (Count == 16) {
        return bit_mask(test(load<Lanes>(from)));
    } else {
        return bit_mask<Count / 2>(from, test) | bit_mask<Count / 2>(from + Count / 2, test) << Count / 2;
    }
}

/// Sixteen bytes as two words.
struct WordPair {
    std::uint64_t first;
    std::uint64_t second;
};

/// Of the first `count` bytes at `from`, up to 32, and zeros after them: the 16 from `Offset`, which it
/// reads.
template <std::size_t Offset = 0>
[[gnu::always_inline]] inline WordPair first_bytes(const char* from, std::size_t count) {
    alignas(64) static constexpr std::int64_t ones_then_zeros[8] = {-1, -1, -1, -1};
    const char* const mask = reinterpret_cast<const char*>(ones_then_zeros) + 32 - count;
    return {load<std::uint64_t>(from + Offset) & load<std::uint64_t>(mask + Offset),
            load<std::uint64_t>(from + Offset + 8) & load<std::uint64_t>(mask + Offset + 8)};
}

/// How many leading bytes, of the `Width` at `a` and `b`, agree.
template <std::size_t Width>
[[gnu::always_inline]] inline std::size_t agreeing_bytes(const char* a, const char* b) {
    std::uint64_t equal = 0;
    for (std::size_t at = 0; at < Width; at += 16) {
        equal |= std::uint64_t{bit_mask(load<Lanes>(a + at) == load<Lanes>(b + at))} << at;
    }
    return static_cast<unsigned>(__builtin_ctzll(~equal));
}

/// Whether two pieces of padded buffers agree in their first `size` bytes. Up to `Width`, that takes no
/// branch.
template <std::size_t Width = 32>
[[gnu::always_inline]] inline bool same_bytes(const char* a, const char* b, std::size_t size) {
    if (size > Width) [[unlikely]] {
        return std::memcmp(a, b, size) == 0;
    }
    return agreeing_bytes<Width>(a, b) >= size;
}

/// `a < b`, for views of padded buffers.
[[gnu::always_inline]] inline bool sorts_before(std::string_view a, std::string_view b) {
    const std::size_t same = agreeing_bytes<32>(a.data(), b.data());
    if (same < 32 && same < a.size() && same < b.size()) {
        return static_cast<unsigned char>(a[same]) < static_cast<unsigned char>(b[same]);
    }
    return same < 32 ? a.size() < b.size() : a < b;
}

/// While it lives, tells `is_padded` on this thread of a buffer that is followed by `padding` bytes.
class PaddedRegion {
public:
    PaddedRegion() = default;
    explicit PaddedRegion(std::string_view bytes) { set(bytes); }
    PaddedRegion(const PaddedRegion&) = delete;
    PaddedRegion& operator=(const PaddedRegion&) = delete;
    ~PaddedRegion() { current_ = {}; }

    static void set(std::string_view bytes) { current_ = bytes; }

    [[gnu::always_inline]] static bool holds(const char* byte) {
        return std::bit_cast<std::uintptr_t>(byte) - std::bit_cast<std::uintptr_t>(current_.data())
            < current_.size();
    }

private:
    static inline constinit thread_local std::string_view current_{};
};

/// True if a view that starts at `byte` may be read `padding` bytes past its end.
[[gnu::always_inline]] inline bool is_padded(const char* byte) { return PaddedRegion::holds(byte); }

/// Hides where padded bytes came from: the compiler would warn of reading past a literal on a dead path.
[[gnu::always_inline]] inline const char* unbounded(const char* bytes) {
    asm("" : "+r"(bytes));
    return bytes;
}

/// Copies between padded buffers, a short piece with no call and no branch on its size. Returns the copy's
/// end.
[[gnu::always_inline]] inline char* copy_padded(char* to, const char* from, std::size_t size) {
    if (size <= 32) [[likely]] {
        std::memcpy(to, from, 32);
    } else {
        std::memcpy(to, from, size);
    }
    return to + size;
}

/// Copies any text into a padded buffer. Returns the copy's end.
[[gnu::always_inline]] inline char* copy_text(char* to, std::string_view text) {
    if (is_padded(text.data())) [[likely]] {
        return copy_padded(to, unbounded(text.data()), text.size());
    }
    return to + text.copy(to, text.size());
}

} // namespace mapfold::detail
