// The exact sum of floating-point numbers.
#pragma once

#include <mapfold/combiners/long_number.hpp>

namespace mapfold {
namespace detail {

/// A double as `mantissa` * 2^`exponent`, found without a branch.
struct BinaryParts {
    std::int64_t mantissa;
    int exponent;

    constexpr explicit BinaryParts(double x) : BinaryParts(std::bit_cast<std::int64_t>(x)) {}

    [[nodiscard]] constexpr bool is_finite() const { return exponent != 0x7FF - bias; }

private:
    static constexpr int bias = 1075;

    constexpr explicit BinaryParts(std::int64_t bits) : mantissa(0), exponent(0) {
        // Subnormal numbers have the field 0, no hidden bit, and the scale of the field 1.
        const std::int64_t field = bits >> 52 & 0x7FF;
        const std::int64_t scale = field - (field != 0 ? 1 : 0);
        const std::int64_t sign = bits >> 63;
        mantissa = (((bits & std::numeric_limits<std::int64_t>::max()) - (scale << 52)) ^ sign) - sign;
        exponent = static_cast<int>(scale) + 1 - bias;
    }
};

/// A 128-bit fixed-point window takes terms whose exponents differ by up to 62, with one multiplication and
/// one addition. A term that does not fit empties the window into a `LongNumber` and moves it there.
class FloatingTotal {
public:
    constexpr FloatingTotal() = default;
    constexpr FloatingTotal(const FloatingTotal& other)
        : window_(other.window_), rest_(other.rest_ != nullptr ? new LongNumber(*other.rest_) : nullptr),
          unit_(other.unit_), infinities_(other.infinities_) {}
    constexpr FloatingTotal(FloatingTotal&& other) noexcept
        : window_(other.window_), rest_(std::exchange(other.rest_, nullptr)), unit_(other.unit_),
          infinities_(other.infinities_) {}
    constexpr FloatingTotal& operator=(FloatingTotal other) noexcept {
        window_ = other.window_;
        std::swap(rest_, other.rest_);
        unit_ = other.unit_;
        infinities_ = other.infinities_;
        return *this;
    }
    constexpr ~FloatingTotal() {
        if (rest_ != nullptr) [[unlikely]] {
            free_rest();
        }
    }

    [[gnu::always_inline]] constexpr void add(double x) {
        const BinaryParts parts(x);
        if (parts.is_finite()) [[likely]] {
            add(parts.mantissa, parts.exponent);
        } else {
            infinities_ |= x > 0 ? positive : x < 0 ? negative : positive | negative;
        }
    }

    /// Adds `mantissa` * 2^`exponent`.
    [[gnu::always_inline]] constexpr void add(std::int64_t mantissa, int exponent) {
        const std::int64_t shift = exponent - unit_;
        const auto scale = static_cast<std::int64_t>(std::uint64_t{1} << (shift & 63));
        // Zero fits any window. One test of masked bits says so, where a second branch would be mispredicted.
        const std::int64_t bits_outside = mantissa & (shift | (62 - shift)) >> 63;
        if (bits_outside != 0 || !add_to_window(Int128{mantissa} * scale)) [[unlikely]] {
            add_apart(mantissa, exponent);
        }
    }

    constexpr void absorb(const FloatingTotal& other) {
        if (other.unit_ != unit_ || !add_to_window(other.window_)) [[unlikely]] {
            add_apart(other.window_, other.unit_);
        }
        if (other.rest_ != nullptr) [[unlikely]] {
            add_rest(*other.rest_);
        }
        infinities_ |= other.infinities_;
    }

    [[nodiscard]] constexpr bool is_finite() const { return infinities_ == 0; }

    /// The sum of the finite terms.
    [[nodiscard]] constexpr LongNumber exact() const {
        LongNumber all;
        if (rest_ != nullptr) {
            all = *rest_;
        }
        all.add(window_, unit_);
        return all;
    }

    /// The `F` nearest to the sum over `count`.
    template <Floating F>
    [[nodiscard]] constexpr F over(std::int64_t count) const {
        using Limits = std::numeric_limits<F>;
        switch (infinities_) {
        case 0: return rest_ == nullptr ? nearest<F>(window_, unit_, count) : long_over<F>(count);
        case positive: return Limits::infinity();
        case negative: return -Limits::infinity();
        default: return Limits::quiet_NaN();
        }
    }

private:
    friend Representation<FloatingTotal>;

    // NaN counts as both.
    static constexpr std::uint8_t positive = 1;
    static constexpr std::uint8_t negative = 2;

    [[gnu::always_inline]] constexpr bool add_to_window(Int128 term) {
        Int128 sum = 0;
        if (__builtin_add_overflow(Int128{window_}, term, &sum)) [[unlikely]] {
            return false;
        }
        window_ = sum;
        return true;
    }

    [[gnu::cold, gnu::noinline]] constexpr void add_apart(Int128 term, int exponent) {
        const int width = width_of(term);
        const int shift = exponent - unit_;
        if (term == 0 || (shift >= 0 && shift + width < 127 && add_to_window(term << shift))) {
            return;
        }
        if (window_ != 0) {
            rest().add(window_, unit_);
        }
        // Leaves as much room for smaller terms as for larger ones.
        constexpr int centred_width = 53 + 31;
        const int room = width < centred_width ? centred_width - width : 0;
        window_ = term << room;
        unit_ = static_cast<std::int16_t>(exponent - room);
    }

    [[gnu::cold, gnu::noinline]] constexpr void add_rest(const LongNumber& other) {
        rest().add_multiple(other, 1, 0);
    }

    template <Floating F>
    [[gnu::cold, gnu::noinline]] constexpr F long_over(std::int64_t count) const {
        return exact().over<F>(count);
    }

    [[gnu::cold, gnu::noinline]] constexpr void free_rest() { delete rest_; }

    constexpr LongNumber& rest() { return *(rest_ != nullptr ? rest_ : rest_ = new LongNumber); }

    [[gnu::packed, gnu::aligned(8)]] Int128 window_ = 0; // in units of 2^unit_
    LongNumber* rest_ = nullptr;                         // owned
    std::int16_t unit_ = -80;                            // at first, suits magnitudes from 4e-9 to 3e10
    std::uint8_t infinities_ = 0;
};

} // namespace detail

/// Lets an exact total be spilled and shipped.
template <>
struct Representation<detail::FloatingTotal> {
    using Plain = std::tuple<detail::Int128, std::int16_t, std::uint8_t, std::optional<detail::LongNumber>>;

    static constexpr Plain to(const detail::FloatingTotal& total) {
        return {detail::Int128{total.window_}, total.unit_, total.infinities_,
                total.rest_ != nullptr ? std::optional(*total.rest_) : std::nullopt};
    }

    static constexpr detail::FloatingTotal from(Plain plain) {
        auto& [window, unit, infinities, rest] = plain;
        detail::FloatingTotal total;
        total.window_ = window;
        total.unit_ = unit;
        total.infinities_ = infinities;
        if (rest) {
            total.rest() = std::move(*rest);
        }
        return total;
    }
};

} // namespace mapfold
