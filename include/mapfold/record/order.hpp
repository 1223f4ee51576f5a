// The one total order of keys and values.
#pragma once

#include <mapfold/record/fields.hpp>

#include <bit>
#include <compare>
#include <cstdint>
#include <limits>

namespace mapfold {

/// A key, field or value that sorts from the largest down. It prints and partitions as its `value` does.
template <class T>
struct Descending {
    /// What was wrapped, unchanged.
    T value{};

    /// Wraps `T{}`.
    constexpr Descending() = default;
    /// Implicit, so that `emit` takes a plain `T`.
    constexpr Descending(const T& ascending) : value(ascending) {}
    /// The same, by a move.
    constexpr Descending(T&& ascending) : value(std::move(ascending)) {}

    /// Equal if the values are.
    friend constexpr bool operator==(const Descending&, const Descending&) = default;
};

/// Stands for its `value`; comparison and encoding reverse the order themselves.
template <class T>
struct Representation<Descending<T>> {
    static constexpr const T& to(const Descending<T>& x) { return x.value; }
    static constexpr Descending<T> from(T value) { return {std::move(value)}; }
};

namespace detail {

template <class T>
concept Reversed = is_instance<T, Descending>;

template <Floating T>
using bits_t = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// An integer that sorts as `x` does: -0.0 before 0.0, and every NaN as one value after infinity.
template <Floating T>
constexpr bits_t<T> ordered_bits(T x) {
    using Bits = bits_t<T>;
    constexpr int top = 8 * sizeof(T) - 1;
    const auto bits = std::bit_cast<Bits>(x == x ? x : std::numeric_limits<T>::quiet_NaN());
    return bits ^ ((Bits{0} - (bits >> top)) | Bits{1} << top);
}

template <Floating T>
constexpr T from_ordered_bits(bits_t<T> bits) {
    using Bits = bits_t<T>;
    constexpr int top = 8 * sizeof(T) - 1;
    return std::bit_cast<T>(bits ^ (((bits >> top) - 1) | Bits{1} << top));
}

struct Compare {
    template <class A, class B>
    constexpr std::strong_ordering operator()(const A& a, const B& b) const;
};

/// Strings by unsigned bytes, numbers by value, an empty optional first, the rest part by part.
/// `B` is `A`, or differs from it only in which strings are views.
/// An object, so that no function of the same name beside a user's type can take its place.
inline constexpr Compare compare{};

template <class A, class B>
constexpr std::strong_ordering Compare::operator()(const A& a, const B& b) const {
    if constexpr (Reversed<A>) {
        return compare(b.value, a.value);
    } else if constexpr (Represented<A>) {
        return compare(Representation<A>::to(a), b);
    } else if constexpr (Represented<B>) {
        return compare(a, Representation<B>::to(b));
    } else if constexpr (Text<A>) {
        return std::string_view(a).compare(b) <=> 0;
    } else if constexpr (Floating<A>) {
        return ordered_bits(a) <=> ordered_bits(b);
    } else if constexpr (Scalar<A>) {
        return a <=> b;
    } else if constexpr (Optional<A>) {
        return a && b ? compare(*a, *b) : a.has_value() <=> b.has_value();
    } else if constexpr (Collection<A>) {
        auto x = a.begin();
        auto y = b.begin();
        for (; x != a.end() && y != b.end(); ++x, ++y) {
            const typename A::value_type& left = *x;
            const typename B::value_type& right = *y;
            if (const auto order = compare(left, right); order != 0) {
                return order;
            }
        }
        return (x != a.end()) <=> (y != b.end());
    } else {
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            auto order = std::strong_ordering::equal;
            static_cast<void>((((order = compare(field<I>(a), field<I>(b))) == 0) && ...));
            return order;
        }(std::make_index_sequence<field_count<A>>{});
    }
}

struct Less {
    using is_transparent = void;
    constexpr bool operator()(const auto& a, const auto& b) const { return compare(a, b) < 0; }
};

} // namespace detail
} // namespace mapfold
