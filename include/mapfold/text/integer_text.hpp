// Integers, and the `Decimal`s that are made of them, as text.
#pragma once

#include <mapfold/record/decimal.hpp>
#include <mapfold/record/lanes.hpp>

namespace mapfold::detail {

/// Asks for the fewest digits that read back exactly, in place of a count of decimals.
inline constexpr int shortest = -1;

/// The room that `format_number` needs, besides its decimals.
inline constexpr std::size_t number_room = 56;

/// The digits of each number below 1000, one in each byte and the most significant in the lowest.
struct ThreeDigits {
    std::uint32_t of[1000]{};

    consteval ThreeDigits() {
        for (std::uint32_t x = 0; x < 1000; ++x) {
            of[x] = x / 100 | x / 10 % 10 << 8 | x % 10 << 16;
        }
    }
};
inline constexpr ThreeDigits three_digits;

/// The same for the eight digits of `x`, which is below 10^8.
constexpr std::uint64_t spread_digits(std::uint32_t x) {
    const std::uint32_t thousands = x / 1000;
    const std::uint32_t millions = x / 1'000'000;
    return three_digits.of[millions] >> 8 | std::uint64_t{three_digits.of[thousands - 1000 * millions]} << 16
        | std::uint64_t{three_digits.of[x - 1000 * thousands]} << 40;
}

/// Writes all eight bytes of `digits` as characters.
[[gnu::always_inline]] constexpr void store_digits(char* to, std::uint64_t digits) {
    digits |= 0x3030303030303030;
    if (std::is_constant_evaluated()) {
        for (int i = 0; i < 8; ++i) {
            to[i] = static_cast<char>(digits >> 8 * i);
        }
    } else {
        store(to, digits);
    }
}

template <class Magnitude>
constexpr char* format_long_digits(char* to, Magnitude x);

inline constexpr std::uint32_t eight_digits = 100'000'000;

template <class Magnitude>
[[gnu::always_inline]] constexpr char* format_digits(char* to, Magnitude x) {
    if (x >= eight_digits) {
        return format_long_digits(to, x);
    }
    const std::uint64_t digits = spread_digits(static_cast<std::uint32_t>(x));
    const int leading_zeros = std::countr_zero(digits | std::uint64_t{1} << 56) / 8;
    store_digits(to, digits >> 8 * leading_zeros);
    return to + 8 - leading_zeros;
}

template <class Magnitude>
[[gnu::noinline]] constexpr char* format_long_digits(char* to, Magnitude x) {
    to = format_digits(to, x / eight_digits);
    store_digits(to, spread_digits(static_cast<std::uint32_t>(x % eight_digits)));
    return to + 8;
}

/// Writes `x` and returns its end. It may scribble on the rest of `number_room`.
template <Integer T>
[[gnu::always_inline]] constexpr char* format_number(char* to, T x, int /*decimals*/ = shortest) {
    using Magnitude = std::conditional_t<(sizeof(T) > 8), UInt128, std::uint64_t>;
    const bool negative = x < T{1} && x != T{0};
    const auto bits = static_cast<Magnitude>(x);
    *to = '-';
    return format_digits(to + negative, negative ? Magnitude{0} - bits : bits);
}

/// A `Decimal` always has the decimals of its type.
template <int Scale>
constexpr char* format_number(char* to, Decimal<Scale> x, int /*decimals*/ = shortest) {
    *to = '-';
    to += x.units() < 0;
    const auto write = [to]<class Magnitude>(Magnitude units) {
        constexpr auto one = static_cast<Magnitude>(ten_to(Scale));
        char* const point = format_digits(to, units / one);
        if constexpr (Scale == 0) {
            return point;
        } else {
            // A 1 before the fraction keeps its leading zeros, and the point then takes its place.
            char* const end = format_digits(point, one + units % one);
            *point = '.';
            return end;
        }
    };
    const UInt128 units = magnitude_of(x.units());
    if constexpr (Scale <= 18) {
        if (units >> 64 == 0) [[likely]] {
            return write(static_cast<std::uint64_t>(units));
        }
    }
    return write(units);
}

} // namespace mapfold::detail
