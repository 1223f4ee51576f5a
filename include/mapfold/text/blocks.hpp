// Padded text as blocks of 64 bytes, with one bit of a word for each byte.
#pragma once

#include <mapfold/text/marks.hpp>

namespace mapfold::detail {

/// Without a processor flag, g++ makes `std::popcount` a call.
constexpr std::size_t count_bits(std::uint64_t bits) {
    bits -= (bits >> 1) & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56;
}

struct Block {
    const char* bytes;
    std::size_t offset;
    /// The bytes that are in the text.
    std::uint64_t valid;

    [[gnu::always_inline]] Block(std::string_view text, std::size_t at)
        : bytes(text.data() + at), offset(at), valid(low_bits(text.size() - at)) {}

    [[nodiscard, gnu::always_inline]] std::uint64_t find(char byte) const {
        return bit_mask<64>(bytes, is_byte(byte)) & valid;
    }

    /// Each bit becomes the parity of the bits up to and including it.
    static constexpr std::uint64_t running_parity(std::uint64_t bits) {
#pragma GCC unroll 6
        for (unsigned shift = 1; shift < 64; shift *= 2) {
            bits ^= bits << shift;
        }
        return bits;
    }
};

#ifdef __x86_64__
/// The same in a third of the instructions, for x86 processors from 2013 on.
struct WideBlock : Block {
    using Block::Block;

    [[nodiscard, gnu::target("avx2")]] std::uint64_t find(char byte) const {
        using Half [[gnu::vector_size(32)]] = char;
        Half low;
        Half high;
        std::memcpy(&low, bytes, sizeof low);
        std::memcpy(&high, bytes + sizeof low, sizeof high);
        const std::uint64_t first = static_cast<unsigned>(__builtin_ia32_pmovmskb256(Half(low == byte)));
        const std::uint64_t second = static_cast<unsigned>(__builtin_ia32_pmovmskb256(Half(high == byte)));
        return (first | second << 32) & valid;
    }

    /// A product without carries, by all ones.
    [[gnu::target("pclmul")]] static std::uint64_t running_parity(std::uint64_t bits) {
        using Words [[gnu::vector_size(16)]] = long long;
        return static_cast<std::uint64_t>(
            __builtin_ia32_pclmulqdq128(Words{static_cast<long long>(bits)}, Words{-1}, 0)[0]);
    }
};

[[gnu::target("avx2,bmi,bmi2,popcnt,pclmul"), gnu::flatten]] void run_with_wide_blocks(auto pass) {
    pass(std::type_identity<WideBlock>{});
}
#endif

/// Calls `pass(std::type_identity<B>{})` with the best kind of block that this processor can run.
[[gnu::always_inline]] inline void run_with_best_blocks(auto pass) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")
        && __builtin_cpu_supports("pclmul")) {
        return run_with_wide_blocks(pass);
    }
#endif
    pass(std::type_identity<Block>{});
}

} // namespace mapfold::detail
