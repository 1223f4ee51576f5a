// The exact sum of integers.
#pragma once

#include <mapfold/combiners/long_number.hpp>

namespace mapfold::detail {

/// The sum is `low` + `wraps` * 2^(bits of `Word`), so it may leave the range of `Word` and come back.
template <Integer Word>
struct IntegerTotal {
    Word low = 0;
    std::int64_t wraps = 0;

    [[gnu::always_inline]] constexpr void add(Word term) {
        Word sum = 0;
        if (__builtin_add_overflow(low, term, &sum)) [[unlikely]] {
            wraps += term > 0 ? 1 : -1;
        }
        low = sum;
    }

    constexpr void absorb(const IntegerTotal& other) {
        add(other.low);
        wraps += other.wraps;
    }

    [[nodiscard]] constexpr LongNumber exact() const {
        LongNumber all;
        all.add(static_cast<Int128>(low / 2), 1); // In two steps, as an unsigned `low` may need all 128 bits.
        all.add(static_cast<Int128>(low % 2), 0);
        all.add(wraps, 8 * sizeof(Word));
        return all;
    }

    /// The `F` nearest to the sum over `count`.
    template <Floating F>
    [[nodiscard]] constexpr F over(std::int64_t count) const {
        if constexpr (sizeof(Word) == 8) {
            return nearest<F>((Int128{wraps} << 64) + low, 0, count);
        } else {
            return exact().template over<F>(count);
        }
    }
};

} // namespace mapfold::detail
