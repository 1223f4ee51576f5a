#pragma once

#include <mapfold/combiners/built_in.hpp>
#include <mapfold/combiners/floating_total.hpp>
#include <mapfold/combiners/integer_total.hpp>
#include <mapfold/record/decimal.hpp>
#include <mapfold/text/printable.hpp>

namespace mapfold {
namespace detail {

/// A `std::chrono::duration`, known by its members so that no job pays for including <chrono>.
template <class V>
concept Duration = Number<typename V::rep> && requires(V x) {
    typename V::period;
    V(x.count());
};

/// The same unit of time, counted in another type.
template <class Count, template <class, class> class D, class Old, class Period>
constexpr D<Count, Period> recount(const D<Old, Period>* /*unit*/, Count count) {
    return D<Count, Period>(count);
}

/// A number, decimal or duration, or a `bool` as 0 or 1.
template <class V>
concept Summable = Number<V> || FixedPoint<V> || Duration<V> || std::same_as<V, bool>;

/// The plain number that is added up for `value`.
template <Summable V>
[[gnu::always_inline]] constexpr auto term_of(V value) {
    if constexpr (FixedPoint<V>) {
        return value.units();
    } else if constexpr (Duration<V>) {
        return value.count();
    } else {
        return value;
    }
}

template <Summable V>
using term_t = decltype(detail::term_of(V{}));

/// `number` in the unit of `V`, if that has one.
template <class V>
constexpr auto in_unit_of(auto number) {
    if constexpr (Duration<V>) {
        return detail::recount(static_cast<const V*>(nullptr), number);
    } else {
        return number;
    }
}

template <class V>
concept PlainUnsigned = std::unsigned_integral<V> && !std::same_as<V, bool> && !std::same_as<V, char>;

/// The type in which integers of type `V` are summed.
template <class V>
using wide_t =
    std::conditional_t<(sizeof(V) > 8), V, std::conditional_t<PlainUnsigned<V>, std::uint64_t, std::int64_t>>;

template <Summable V>
using total_t = std::conditional_t<Floating<term_t<V>>, FloatingTotal<>, IntegerTotal<wide_t<term_t<V>>>>;

[[noreturn]] inline void throw_sum_overflow(const char* room) {
    throw_as<Error>({"the Sum does not fit in ", room, "; emit the values as double to get a rounded total"});
}

template <class V>
struct Summed {
    total_t<V> total;

    [[gnu::always_inline]] constexpr void add(V value) { total.add(term_of(value)); }
    constexpr void absorb(const Summed& other) { total.absorb(other.total); }

    [[nodiscard]] constexpr auto result() const {
        if constexpr (Floating<term_t<V>>) {
            return in_unit_of<V>(total.template over<term_t<V>>(1));
        } else if constexpr (FixedPoint<V>) {
            if (total.wraps != 0 || !fits_decimal(total.low())) {
                throw_sum_overflow("38 digits");
            }
            return V::from_units(total.low());
        } else {
            if (total.wraps != 0) {
                throw_sum_overflow(sizeof total.words == 8 ? "64 bits" : "128 bits");
            }
            return in_unit_of<V>(total.low());
        }
    }
};

struct SumRule {
    static constexpr std::string_view name = "Sum";
    static constexpr std::string_view needs =
        "Sum needs numbers; for the fields of a tuple use Each<Sum, Sum>";
    template <Summable V>
    using State = Summed<V>;
};

} // namespace detail

/// The exact sum. Integers yield 64 bits, and an `Error` if the total does not fit. `float` and `double` keep
/// their type and are rounded once; a zero total is 0.0, and NaN or opposite infinities give NaN. A `Decimal`
/// keeps its scale, and a duration its unit.
inline constexpr detail::BuiltIn<detail::SumRule> Sum{};

} // namespace mapfold
