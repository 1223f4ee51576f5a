// Floating-point numbers as text, and with those any scalar.
#pragma once

#include <mapfold/record/buffer.hpp>
#include <mapfold/text/integer_text.hpp>

#include <charconv>
#include <limits>

namespace mapfold::detail {

/// A finite number as its shortest significant digits and the place of the point among them.
class DecimalDigits {
public:
    /// Reads what `std::to_chars` wrote in scientific form, such as "-1.25e+02".
    explicit DecimalDigits(std::string_view scientific) : negative_(scientific.front() == '-') {
        const char* at = scientific.data() + negative_;
        for (; *at != 'e'; ++at) {
            digits_[count_] = *at;
            count_ += *at != '.';
        }
        int exponent = 0;
        for (const char digit : scientific.substr(static_cast<std::size_t>(at - scientific.data()) + 2)) {
            exponent = 10 * exponent + (digit - '0');
        }
        point_ = 1 + (at[1] == '-' ? -exponent : exponent);
    }

    [[nodiscard]] int exponent() const { return point_ - 1; }
    [[nodiscard]] int decimals() const { return count_ > point_ ? count_ - point_ : 0; }

    /// Keeps `decimals` digits after the point. A tie goes towards positive infinity.
    void round(int decimals) {
        if (decimals < this->decimals()) {
            const int kept = point_ + decimals;
            const bool is_tie = digit(kept) == '5' && kept + 1 == count_;
            const bool grows = digit(kept) >= '5' && !(is_tie && negative_);
            count_ = kept > 0 ? kept : 0;
            if (grows) {
                add_one();
            }
        }
        negative_ = negative_ && digit(0) != '0';
    }

    char* write(char* to, int decimals) const {
        *to = '-';
        to += negative_;
        for (int i = point_ > 0 ? 0 : point_ - 1; i < point_; ++i) {
            *to++ = digit(i);
        }
        *to = '.';
        to += decimals > 0;
        for (int i = 0; i < decimals; ++i) {
            *to++ = digit(point_ + i);
        }
        return to;
    }

private:
    [[nodiscard]] char digit(int i) const { return i >= 0 && i < count_ ? digits_[i] : '0'; }

    void add_one() {
        while (count_ > 0 && digits_[count_ - 1] == '9') {
            --count_;
        }
        if (count_ > 0) {
            ++digits_[count_ - 1];
        } else {
            digits_[count_++] = '1';
            ++point_;
        }
    }

    bool negative_;
    char digits_[24]{};
    int count_ = 0;
    int point_ = 0;
};

constexpr bool is_finite(Floating auto x) { return __builtin_isfinite(x); }

/// The integer nearest to `x`, which is not negative. It may be one off near a tie, which the callers check.
inline std::int64_t rough_round(double x) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): `std::llround` is a call
    return static_cast<std::int64_t>(x + 0.5);
}

/// Writes `x` and returns its end if, like most numbers that were once text, it is below 10^7 and has at most
/// eight decimals; else returns null. No two numbers of 15 digits round to one `double`, so these are its
/// shortest.
[[gnu::always_inline]] inline char* format_if_short(char* to, double x) {
    const double magnitude = __builtin_fabs(x);
    if (!(magnitude >= 1e-5 && magnitude < 1e7)) {
        return nullptr;
    }
    const auto units = rough_round(magnitude * eight_digits);
    if (static_cast<double>(units) / eight_digits != magnitude) {
        return nullptr;
    }
    const auto whole = static_cast<std::uint32_t>(magnitude);
    const std::uint64_t fraction =
        spread_digits(static_cast<std::uint32_t>(units - std::int64_t{whole} * eight_digits));
    *to = '-';
    char* const point = format_digits(to + (x < 0), whole);
    *point = '.';
    store_digits(point + 1, fraction);
    return fraction == 0 ? point : point + 9 - std::countl_zero(fraction) / 8;
}

/// Writes `x` with one to eight `decimals`, and returns its end. Returns null if it is so large, or so near a
/// tie, that its shortest digits might round the other way.
template <Floating T>
char* format_if_clear(char* to, T x, int decimals) {
    constexpr std::uint32_t powers[]{1, 10, 100, 1000, 10'000, 100'000, 1'000'000, 10'000'000, eight_digits};
    const double scaled = __builtin_fabs(x) * powers[decimals];
    if (!(scaled < 1e15)) {
        return nullptr;
    }
    const auto units = static_cast<std::uint64_t>(rough_round(scaled));
    if (__builtin_fabs(scaled - static_cast<double>(units))
        >= 0.5 - 2 * scaled * std::numeric_limits<T>::epsilon()) {
        return nullptr;
    }
    *to = '-';
    char* const point = format_digits(to + (x < 0 && units != 0), units / powers[decimals]);
    *point = '.';
    store_digits(point + 1,
                 spread_digits(static_cast<std::uint32_t>(units % powers[decimals])) >> 8 * (8 - decimals));
    return point + 1 + decimals;
}

template <Floating T>
[[gnu::noinline]] char* format_any_floating(char* to, T x, int decimals) {
    if (char* const end = decimals > 0 && decimals <= 8 ? format_if_clear(to, x, decimals) : nullptr) {
        return end;
    }
    if (!is_finite(x)) {
        const std::string_view name = x != x ? "NaN" : x > 0 ? "Infinity" : "-Infinity";
        return to + name.copy(to, name.size());
    }
    constexpr auto exact_limit = static_cast<T>(std::int64_t{1} << std::numeric_limits<T>::digits);
    if (const T magnitude = x < 0 ? -x : x;
        decimals <= 0 && magnitude >= static_cast<T>(1e-5) && magnitude < exact_limit) {
        if (const auto whole = static_cast<std::int64_t>(x); static_cast<T>(whole) == x) {
            return format_number(to, whole);
        }
        if (decimals < 0) {
            return std::to_chars(to, to + number_room, x, std::chars_format::fixed).ptr;
        }
    }
    char* const end = std::to_chars(to, to + number_room, x, std::chars_format::scientific).ptr;
    DecimalDigits digits({to, static_cast<std::size_t>(end - to)});
    if (digits.exponent() >= 16 || (decimals < 0 && digits.exponent() < -5)) {
        return end;
    }
    if (decimals < 0) {
        return digits.write(to, digits.decimals());
    }
    digits.round(decimals);
    return digits.write(to, decimals);
}

/// The shortest digits that read back as `x`, rounded and padded to `decimals` if that is given. An exponent
/// is written from 1e16 up and, unless rounding, below 1e-5.
template <Floating T>
char* format_number(char* to, T x, int decimals = shortest) {
    if constexpr (std::same_as<T, double>) {
        if (char* const end = decimals < 0 ? format_if_short(to, x) : nullptr) {
            return end;
        }
    }
    return format_any_floating(to, x, decimals);
}

/// Writes a number, an enum's value, "true" or "false".
template <Scalar T>
[[gnu::always_inline]] constexpr char* format_scalar(char* to, T x, int decimals) {
    if constexpr (std::same_as<T, bool>) {
        const std::string_view name = x ? "true" : "false";
        return to + name.copy(to, name.size());
    } else if constexpr (Enum<T>) {
        return format_number(to, +static_cast<std::underlying_type_t<T>>(x));
    } else {
        return format_number(to, x, decimals);
    }
}

/// Where `format_scalar` may write a `T` in `out`.
template <Scalar T>
[[gnu::always_inline]] inline char* scalar_room(Buffer& out, int decimals) {
    return out.room(number_room + (Floating<T> && decimals > 0 ? static_cast<std::size_t>(decimals) : 0));
}

/// Appends `x` to anything that has `append(std::string_view)`. Only a `Buffer` takes `decimals`.
template <class Out, Scalar T>
constexpr void write_scalar(Out& out, T x, [[maybe_unused]] int decimals = shortest) {
    if constexpr (std::same_as<Out, Buffer>) {
        out.commit(format_scalar(scalar_room<T>(out, decimals), x, decimals));
    } else {
        char text[number_room]{};
        out.append(std::string_view(text, static_cast<std::size_t>(format_scalar(text, x, shortest) - text)));
    }
}

} // namespace mapfold::detail
