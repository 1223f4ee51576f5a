// Reads the common spellings of numbers from padded text, eight digits in a step and with no branch on the
// digits. Whatever is read here is exact; for anything else, valid or not, the functions return false.
#pragma once

#include <mapfold/record/fields.hpp>
#include <mapfold/record/marks.hpp>

#include <limits>

namespace mapfold::detail {

constexpr std::uint64_t every_byte(unsigned char byte) { return std::uint64_t{0x0101010101010101} * byte; }

/// One to eight characters, each as its distance from '0', after as many zeros as fill the word.
[[gnu::always_inline]] inline std::uint64_t load_digits(const char* text, std::size_t size) {
    return (load<std::uint64_t>(text) ^ every_byte('0')) << (64 - 8 * size);
}

/// The top bit of each byte that is above 9.
constexpr std::uint64_t non_digits(std::uint64_t digits) {
    return ((digits + every_byte(0x80 - 10)) | digits) & every_byte(0x80);
}

/// Each product joins neighbours: digits into pairs, pairs into fours, and those into the number.
constexpr std::uint64_t join_digits(std::uint64_t digits) {
    const std::uint64_t pairs = (digits * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
    const std::uint64_t fours = (pairs * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
    return fours * (std::uint64_t{10000} << 32 | 1) >> 32;
}

/// One to sixteen digits.
[[gnu::always_inline]] inline bool read_digits(const char* text, std::size_t size, std::uint64_t& value) {
    if (size - 1 < 8) [[likely]] {
        const std::uint64_t digits = load_digits(text, size);
        value = join_digits(digits);
        return non_digits(digits) == 0;
    }
    if (size - 1 < 16) {
        const std::uint64_t high = load_digits(text, size - 8);
        const std::uint64_t low = load_digits(text + size - 8, 8);
        value = join_digits(high) * 100'000'000 + join_digits(low);
        return (non_digits(high) | non_digits(low)) == 0;
    }
    return false;
}

/// A number's text after its sign. Of an empty text, `size` may wrap round to one that every reader refuses.
struct Unsigned {
    const char* text;
    std::size_t size;
    bool negative;

    [[gnu::always_inline]] explicit Unsigned(std::string_view number)
        : text(number.data()), size(number.size()), negative(*text == '-') {
        const bool has_sign = negative | (*text == '+');
        text += has_sign;
        size -= has_sign;
    }
};

template <Integer T>
[[gnu::always_inline]] inline bool read_quickly(std::string_view text, char /*point*/, T& value) {
    const Unsigned number(text);
    std::uint64_t magnitude = 0;
    if (!read_digits(number.text, number.size, magnitude)) [[unlikely]] {
        return false;
    }
    const std::int64_t sign = -std::int64_t{number.negative};
    const std::int64_t wide = (static_cast<std::int64_t>(magnitude) ^ sign) - sign;
    value = static_cast<T>(wide);
    return static_cast<std::int64_t>(value) == wide && (static_cast<T>(-1) < 0 || wide >= 0);
}

/// By sign and exponent. Dividing an exact integer by one of these rounds once, so the quotient is right.
template <Floating T>
inline constexpr T powers_of_ten[2][9] = {{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8},
                                          {-1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7, -1e8}};

/// Up to fifteen digits, of which one to eight follow the point.
[[gnu::noinline]] inline bool read_long_decimal(std::string_view text, char point, double& value) {
    const Unsigned number(text);
    const std::size_t whole_size = lowest_bit(bit_mask<16>(number.text, is_byte(point)) | 1U << 16);
    const std::size_t decimals = number.size - whole_size - 1;
    std::uint64_t whole = 0;
    std::uint64_t fraction = 0;
    if (number.size > 16 || decimals > 8 || !read_digits(number.text, whole_size, whole)
        || !read_digits(number.text + whole_size + 1, decimals, fraction)) {
        return false;
    }
    value = (static_cast<double>(whole) * powers_of_ten<double>[0][decimals] + static_cast<double>(fraction))
        / powers_of_ten<double>[number.negative][decimals];
    return true;
}

template <Floating T>
[[gnu::always_inline]] inline bool read_quickly(std::string_view text, char point, T& value) {
    const Unsigned number(text);
    if (number.size - 1 >= 8) [[unlikely]] {
        double wide = 0;
        const bool was_read = std::same_as<T, double> && read_long_decimal(text, point, wide);
        value = static_cast<T>(wide);
        return was_read;
    }
    std::uint64_t digits = load_digits(number.text, number.size);
    const std::uint64_t marks = non_digits(digits);
    const std::uint64_t at_point = marks >> 7;
    const std::uint64_t has_point = marks != 0;
    digits ^= at_point * static_cast<unsigned char>(point ^ '0');
    if (((marks & (marks - 1)) | (digits & at_point * 0xFF)) != 0 || number.size == has_point) [[unlikely]] {
        return false;
    }
    // The digits before the point move up a byte to close the gap.
    digits += (digits & (at_point - has_point)) * 0xFF;
    const std::size_t decimals = 7 - lowest_bit(marks | std::uint64_t{1} << 63) / 8;
    value = static_cast<T>(static_cast<std::int64_t>(join_digits(digits)))
        / powers_of_ten<T>[number.negative][decimals];
    return true;
}

} // namespace mapfold::detail
