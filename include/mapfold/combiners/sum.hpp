#pragma once

#include <mapfold/combiners/built_in.hpp>
#include <mapfold/combiners/floating_total.hpp>
#include <mapfold/combiners/integer_total.hpp>
#include <mapfold/record/error.hpp>

namespace mapfold {
namespace detail {

/// A number, or a `bool` as 0 or 1.
template <class V>
concept Summable = Number<V> || std::same_as<V, bool>;

template <class V>
concept PlainUnsigned = std::unsigned_integral<V> && !std::same_as<V, bool> && !std::same_as<V, char>;

/// The type in which integers of type `V` are summed.
template <class V>
using wide_t =
    std::conditional_t<(sizeof(V) > 8), V, std::conditional_t<PlainUnsigned<V>, std::uint64_t, std::int64_t>>;

template <Summable V>
using total_t = std::conditional_t<Floating<V>, FloatingTotal, IntegerTotal<wide_t<V>>>;

[[noreturn, gnu::cold]] inline void throw_sum_overflow(std::size_t bytes) {
    throw Error(std::string("the Sum does not fit in ") + (bytes == 8 ? "64" : "128")
                + " bits; emit the values as double to get a rounded total");
}

template <class V>
struct Summed {
    total_t<V> total;

    [[gnu::always_inline]] constexpr void add(V value) { total.add(value); }
    constexpr void absorb(const Summed& other) { total.absorb(other.total); }

    [[nodiscard]] constexpr auto result() const {
        if constexpr (Floating<V>) {
            return total.template over<V>(1);
        } else {
            if (total.wraps != 0) {
                throw_sum_overflow(sizeof total.low);
            }
            return total.low;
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
/// their type and are rounded once; a zero total is 0.0, and NaN or opposite infinities give NaN.
inline constexpr detail::BuiltIn<detail::SumRule> Sum{};

} // namespace mapfold
