#pragma once

#include <mapfold/combiners/built_in.hpp>
#include <mapfold/combiners/mean.hpp>
#include <mapfold/combiners/short_variance.hpp>

namespace mapfold {
namespace detail {

/// The square of a mantissa has 106 bits, too many for one window, so each half has its own.
template <class...>
struct FloatingSquares {
    FloatingTotal<> high;
    FloatingTotal<> low; // times 2^53, so that both windows sit at the same place

    [[gnu::always_inline]] constexpr void add(double x) {
        const BinaryParts parts(x);
        const Int128 square = Int128{parts.mantissa} * parts.mantissa;
        const int exponent = 2 * parts.exponent + 53;
        high.add(static_cast<std::int64_t>(square >> 53), exponent);
        low.add(static_cast<std::int64_t>(square) & ((std::int64_t{1} << 53) - 1), exponent);
    }

    constexpr void absorb(const FloatingSquares& other) {
        high.absorb(other.high);
        low.absorb(other.low);
    }

    [[nodiscard]] constexpr LongNumber<> exact() const {
        LongNumber<> all = high.exact();
        all.add_multiple(low.exact(), 1, -53);
        return all;
    }
};

/// The squares of 128-bit integers, from the products of their halves.
template <class...>
struct WideSquares {
    std::array<IntegerTotal<UInt128>, 3> products{};

    template <Integer T>
    [[gnu::always_inline]] constexpr void add(T x) {
        const auto size = x > 0 ? static_cast<UInt128>(x) : -static_cast<UInt128>(x);
        const UInt128 low = static_cast<std::uint64_t>(size);
        products[0].add(low * low);
        if (const UInt128 high = size >> 64; high != 0) [[unlikely]] {
            products[1].add(low * high);
            products[2].add(high * high);
        }
    }

    constexpr void absorb(const WideSquares& other) {
        for (std::size_t i = 0; i < products.size(); ++i) {
            products[i].absorb(other.products[i]);
        }
    }

    [[nodiscard]] constexpr LongNumber<> exact() const {
        LongNumber<> all = products[0].exact();
        all.add_multiple(products[1].exact(), 2, 64);
        all.add_multiple(products[2].exact(), 1, 128);
        return all;
    }
};

/// The variance is (n * sum of squares - sum^2) / (n * (n - 1)). In floating point the subtraction would
/// cancel most digits; on exact sums it loses nothing.
template <class V>
struct Dispersed {
    using Term = term_t<V>;
    using Square = std::conditional_t<(sizeof(Term) < 8), std::uint64_t, UInt128>;
    static constexpr bool is_narrow = !Floating<Term> && sizeof(Term) <= 8;

    Averaged<V> values;
    std::conditional_t<is_narrow, IntegerTotal<Square>,
                       std::conditional_t<Floating<Term>, FloatingSquares<>, WideSquares<>>>
        squares;

    [[gnu::always_inline]] constexpr void add(V value) {
        values.add(value);
        if constexpr (is_narrow) {
            const auto wide = static_cast<Square>(term_of(value));
            squares.add(wide * wide);
        } else {
            squares.add(term_of(value));
        }
    }

    constexpr void absorb(const Dispersed& other) {
        values.absorb(other.values);
        squares.absorb(other.squares);
    }

    [[nodiscard]] constexpr double result() const {
        const std::int64_t n = values.count;
        if (n < 2 || !is_finite()) {
            return std::numeric_limits<double>::quiet_NaN();
        }
        if constexpr (is_narrow) {
            // Most keys need no long arithmetic. Where the squares are this small, so is the sum.
            if (const UInt128 small = squares.low(); squares.wraps == 0 && small >> 64 == 0 && n >> 31 == 0) {
                const Int128 sum = values.total.low();
                return nearest<double>(static_cast<Int128>(small) * n - sum * sum, 0, n * (n - 1));
            }
        } else if constexpr (Floating<Term>) {
            if (!values.total.is_outgrown() && !squares.high.is_outgrown() && !squares.low.is_outgrown()) {
                if (const auto variance = short_variance(n, ScaledMagnitude(values.total.window()),
                                                         ScaledMagnitude(squares.high.window()),
                                                         ScaledMagnitude(squares.low.window(), -53))) {
                    return *variance;
                }
            }
        }
        LongNumber<> scatter;
        scatter.add_multiple(squares.exact(), n, 0);
        scatter.subtract_square(values.total.exact());
        Int128 divisor = Int128{n} * (n - 1);
        // A decimal's units were squared. The divisor takes as much of that as it has room for.
        for (int i = 0; i < scale_of<V>; ++i) {
            if (divisor >> 86 == 0) {
                divisor *= 100;
            } else {
                scatter.divide(100);
            }
        }
        return scatter.over<double>(divisor);
    }

private:
    [[nodiscard]] constexpr bool is_finite() const {
        if constexpr (Floating<Term>) {
            return values.total.is_finite();
        } else {
            return true;
        }
    }
};

struct VarianceRule {
    static constexpr std::string_view name = "Variance";
    static constexpr std::string_view needs = "Variance needs numbers, decimals or durations";
    template <Summable V>
    using State = Dispersed<V>;
};

} // namespace detail

/// The `double` nearest to the exact variance of a sample, which divides by n - 1. It is NaN for a single
/// value, or if any is NaN or infinite. For durations it is in the square of their unit.
inline constexpr detail::BuiltIn<detail::VarianceRule> Variance{};

} // namespace mapfold
