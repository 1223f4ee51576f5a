// The exact sum of integers.
#pragma once

#include <mapfold/combiners/long_number.hpp>

namespace mapfold::detail {

/// The sum is `low()` + `wraps` * 2^(bits of `Word`), so it may leave the range of `Word` and come back.
template <Integer Word>
struct IntegerTotal {
    std::array<std::uint64_t, sizeof(Word) / 8> words{}; // An `__int128` would be padded to 32 bytes.
    std::int64_t wraps = 0;

    [[nodiscard]] constexpr Word low() const {
        return static_cast<Word>(UInt128{words.back()} << 64 | words.front());
    }

    [[gnu::always_inline]] constexpr void add(Word term) {
        Word sum = 0;
        if (__builtin_add_overflow(low(), term, &sum)) [[unlikely]] {
            wraps += term > 0 ? 1 : -1;
        }
        words.back() = static_cast<std::uint64_t>(static_cast<UInt128>(sum) >> 64);
        words.front() = static_cast<std::uint64_t>(sum);
    }

    constexpr void absorb(const IntegerTotal& other) {
        add(other.low());
        wraps += other.wraps;
    }

    [[nodiscard]] constexpr LongNumber<> exact() const {
        LongNumber<> all;
        all.add(static_cast<Int128>(low() / 2),
                1); // In two steps, as an unsigned `low` may need all 128 bits.
        all.add(static_cast<Int128>(low() % 2), 0);
        all.add(wraps, 8 * sizeof(Word));
        return all;
    }

    /// The `F` nearest to the sum over `count`.
    template <Floating F>
    [[nodiscard]] constexpr F over(std::int64_t count) const {
        if constexpr (sizeof(Word) == 8) {
            return nearest<F>((Int128{wraps} << 64) + low(), 0, count);
        } else {
            return exact().template over<F>(count);
        }
    }
};

} // namespace mapfold::detail
