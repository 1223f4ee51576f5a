#pragma once

#include <mapfold/record/rounding.hpp>

#include <vector>

namespace mapfold::detail {

/// A binary fraction of any length: the sum of `digits[i]` * 2^(32 * (`first_place` + i)). The digits have
/// signs of their own, so a carry or a borrow soon dies out and the number needs no sign.
template <class...>
struct LongNumber {
    std::vector<std::int32_t> digits;
    std::int16_t first_place = 0;

    /// Adds `value` * 2^`exponent`.
    constexpr void add(Int128 value, int exponent) {
        const int place = exponent >> 5;
        add_at(place, Int128{static_cast<std::uint64_t>(value)} << (exponent & 31));
        add_at(place + 2, value >> 64 << (exponent & 31));
    }

    /// Adds `other` * `factor` * 2^`exponent`.
    constexpr void add_multiple(const LongNumber& other, std::int64_t factor, int exponent) {
        exponent += 32 * other.first_place;
        for (const std::int32_t digit : other.digits) {
            add(Int128{digit} * factor, exponent);
            exponent += 32;
        }
    }

    constexpr void subtract_square(const LongNumber& other) {
        int exponent = 32 * other.first_place;
        for (const std::int64_t digit : other.digits) {
            add_multiple(other, -digit, exponent);
            exponent += 32;
        }
    }

    /// Keeps at least 1,024 bits after the point.
    constexpr void divide(std::int32_t divisor) {
        digit_at(-32);
        std::int64_t rest = 0;
        LongNumber quotient;
        for (std::size_t i = digits.size(); i-- > 0; rest %= divisor) {
            rest = (rest << 32) + digits[i];
            quotient.add_at(first_place + static_cast<int>(i), rest / divisor);
        }
        *this = std::move(quotient);
    }

    /// The `F` nearest to this number over `divisor`, which is positive and below 2^94.
    template <Floating F>
    [[nodiscard]] constexpr F over(Int128 divisor) const {
        // Long division, on into the zeros after the last digit, until the quotient has bits to spare.
        std::size_t unread = digits.size();
        int place = first_place + static_cast<int>(unread);
        Int128 quotient = 0;
        Int128 rest = 0;
        for (; width_of(quotient) < 64 && (unread > 0 || rest != 0); --place) {
            rest = (rest << 32) + (unread > 0 ? digits[--unread] : 0);
            quotient = (quotient << 32) + rest / divisor;
            rest %= divisor;
        }
        // What is left is less than one unit of the quotient, so only its sign can move the rounding.
        while (rest == 0 && unread > 0) {
            rest = digits[--unread];
        }
        return nearest<F>(2 * quotient + (rest > 0 ? 1 : 0) - (rest < 0 ? 1 : 0), 32 * place - 1);
    }

private:
    constexpr void add_at(int place, Int128 carry) {
        for (; carry != 0; ++place) {
            std::int32_t& digit = digit_at(place);
            carry += digit;
            digit = static_cast<std::int32_t>(carry);
            carry = (carry - digit) >> 32;
        }
    }

    constexpr std::int32_t& digit_at(int place) {
        if (digits.empty() || place < first_place) {
            digits.insert(digits.begin(), digits.empty() ? 8 : static_cast<std::size_t>(first_place - place),
                          0);
            first_place = static_cast<std::int16_t>(place);
        }
        const auto index = static_cast<std::size_t>(place - first_place);
        if (index >= digits.size()) {
            digits.insert(digits.end(), index + 1 - digits.size(), 0);
        }
        return digits[index];
    }
};

} // namespace mapfold::detail
