// The exact sum of floating-point numbers.
#pragma once

#include <mapfold/combiners/long_number.hpp>
#include <mapfold/combiners/sum_window.hpp>
#include <mapfold/record/heap_bytes.hpp>

namespace mapfold {
namespace detail {

/// Two words, which are nearly always a `SumWindow`. A total that outgrows that moves to the heap, where a
/// `LongNumber` takes what the window cannot. The slow paths are kept out of the loops that add and merge.
template <class...>
class FloatingTotal {
public:
    constexpr FloatingTotal() : high_(0) {}
    constexpr FloatingTotal(const FloatingTotal& other)
        : low_(other.window().low), high_(other.window().high) {
        if (other.is_outgrown()) [[unlikely]] {
            add_rest(other.outgrown_->rest);
        }
    }
    constexpr FloatingTotal(FloatingTotal&& other) noexcept { take(other); }
    constexpr FloatingTotal& operator=(FloatingTotal other) noexcept {
        release();
        take(other);
        return *this;
    }
    constexpr ~FloatingTotal() { release(); }

    /// Adds a double, or a mantissa of up to 53 bits times 2 to an exponent.
    [[gnu::always_inline]] constexpr void add(auto... term) {
        if (is_outgrown()) [[unlikely]] {
            if (outgrown_->window.add(term...)) {
                return;
            }
        } else if (SumWindow window{low_, high_}; window.add(term...)) [[likely]] {
            low_ = window.low;
            high_ = window.high;
            return;
        }
        add_apart(term...);
    }

    constexpr void absorb(const FloatingTotal& other) {
        add(other.window());
        if (other.is_outgrown()) [[unlikely]] {
            add_rest(other.outgrown_->rest);
        }
    }

    [[nodiscard]] constexpr bool is_finite() const {
        return !is_outgrown() || outgrown_->rest.infinities == 0;
    }

    /// Unless it is outgrown, the window holds the whole sum.
    [[nodiscard]] constexpr bool is_outgrown() const {
        return static_cast<std::uint8_t>(low_) == outgrown_mark;
    }
    [[nodiscard]] constexpr SumWindow window() const {
        return is_outgrown() ? outgrown_->window : SumWindow{low_, high_};
    }

    /// The sum of the finite terms.
    [[nodiscard]] constexpr LongNumber<> exact() const {
        LongNumber<> all;
        if (is_outgrown()) {
            all = outgrown_->rest.finite;
        }
        all.add(window().sum(), window().unit());
        return all;
    }

    /// The `F` nearest to the sum over `count`.
    template <Floating F>
    [[nodiscard]] constexpr F over(std::int64_t count) const {
        return is_outgrown() ? long_over<F>(count) : nearest<F>(window().sum(), window().unit(), count);
    }

private:
    friend Representation<FloatingTotal>;

    // NaN counts as both.
    static constexpr std::uint8_t positive = 1;
    static constexpr std::uint8_t negative = 2;

    /// What lies outside the window.
    struct Rest {
        LongNumber<> finite;
        std::uint8_t infinities = 0;
    };

    struct Outgrown {
        SumWindow window;
        Rest rest;
    };

    /// A place that no window has.
    static constexpr std::uint8_t outgrown_mark = 255;

    constexpr void set_window(SumWindow window) {
        (is_outgrown() ? outgrown_->window.high : high_) = window.high;
        (is_outgrown() ? outgrown_->window.low : low_) = window.low;
    }

    constexpr void take(FloatingTotal& other) {
        low_ = other.low_;
        if (is_outgrown()) [[unlikely]] {
            outgrown_ = other.outgrown_;
            other.low_ = 0;
            other.high_ = 0;
        } else {
            high_ = other.high_;
        }
    }

    constexpr void release() {
        if (is_outgrown()) [[unlikely]] {
            free_outgrown();
        }
    }

    [[gnu::cold, gnu::noinline]] constexpr void free_outgrown() { delete outgrown_; }

    [[gnu::cold, gnu::noinline]] constexpr Rest& rest() {
        if (!is_outgrown()) {
            auto* const moved = new Outgrown{window(), {}};
            outgrown_ = moved;
            low_ = outgrown_mark;
        }
        return outgrown_->rest;
    }

    [[gnu::cold, gnu::noinline]] constexpr void add_apart(Int128 term, int exponent) {
        SumWindow moved = window();
        if (!moved.slide_to_add(term, exponent)) {
            rest().finite.add(moved.sum(), moved.unit());
            moved.clear();
            if (!moved.slide_to_add(term, exponent)) {
                rest().finite.add(term, exponent);
            }
        }
        set_window(moved);
    }

    [[gnu::cold, gnu::noinline]] constexpr void add_apart(double x) {
        if (const BinaryParts parts(x); __builtin_isfinite(x)) {
            add_apart(parts.mantissa, parts.exponent);
        } else {
            rest().infinities |= x > 0 ? positive : x < 0 ? negative : positive | negative;
        }
    }

    [[gnu::cold, gnu::noinline]] constexpr void add_apart(SumWindow other) {
        if (const int zeros = trailing_zeros(other.sum()); other.sum() != 0) {
            add_apart(other.sum() >> zeros, other.unit() + zeros);
        }
    }

    [[gnu::cold, gnu::noinline]] constexpr void add_rest(const Rest& more) {
        rest().finite.add_multiple(more.finite, 1, 0);
        rest().infinities |= more.infinities;
    }

    template <Floating F>
    [[gnu::cold, gnu::noinline]] constexpr F long_over(std::int64_t count) const {
        using Limits = std::numeric_limits<F>;
        switch (outgrown_->rest.infinities) {
        case 0: return exact().template over<F>(count);
        case positive: return Limits::infinity();
        case negative: return -Limits::infinity();
        default: return Limits::quiet_NaN();
        }
    }

    std::uint64_t low_ = SumWindow{}.low;
    union {
        std::int64_t high_;
        Outgrown* outgrown_; // owned
    };
};

} // namespace detail

/// Lets an exact total be spilled and shipped.
template <class... Lazy>
struct Representation<detail::FloatingTotal<Lazy...>> {
    using Total = detail::FloatingTotal<Lazy...>;

    struct Plain {
        detail::SumWindow window;
        std::optional<typename Total::Rest> rest;
    };

    static constexpr Plain to(const Total& total) {
        Plain plain{total.window(), {}};
        if (total.is_outgrown()) [[unlikely]] {
            plain.rest = total.outgrown_->rest;
        }
        return plain;
    }

    static constexpr Total from(const Plain& plain) {
        Total total;
        total.set_window(plain.window);
        if (plain.rest) [[unlikely]] {
            total.add_rest(*plain.rest);
        }
        return total;
    }

    static constexpr std::size_t heap(const Total& total) {
        return total.is_outgrown() ? sizeof *total.outgrown_ + heap_bytes(total.outgrown_->rest) : 0;
    }
};

} // namespace mapfold
