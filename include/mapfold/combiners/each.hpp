#pragma once

#include <mapfold/combiners/skip_empty.hpp>

namespace mapfold {
namespace detail {

/// Field or element `I`.
template <std::size_t I, class V>
[[gnu::always_inline]] constexpr const auto& part_of(const V& value) {
    if constexpr (Array<V>) {
        return std::get<I>(value);
    } else {
        return field<I>(value);
    }
}

template <std::size_t I, class V>
using part_t = std::remove_cvref_t<decltype(detail::part_of<I>(std::declval<const V&>()))>;

/// The state of one combiner `f` for each part of a `V`.
template <class V, class Indices, auto... f>
struct Fieldwise;

template <class V, std::size_t... I, auto... f>
struct Fieldwise<V, std::index_sequence<I...>, f...> {
    static constexpr bool fits = (laws::Foldable<f, part_t<I, V>> && ...);

    static constexpr std::tuple<std::optional<part_t<I, V>>...> inputs(const V& value) {
        return {std::optional<part_t<I, V>>(std::in_place, detail::part_of<I>(value))...};
    }

    struct State {
        using All = SideBySide<std::index_sequence<I...>, Fold<part_t<I, V>, f>...>;

        typename All::State fields;

        [[gnu::always_inline]] static constexpr State of(const V& value) {
            return {All::lift(detail::part_of<I>(value)...)};
        }
        [[gnu::always_inline]] constexpr void add(const V& value) {
            All::add(fields, detail::part_of<I>(value)...);
        }
        constexpr void absorb(State&& later) { All::merge(fields, std::move(later.fields)); }
        constexpr auto result() { return All::finish(std::move(fields)); }
    };
};

/// The state of the one combiner `f` for every element of an array.
template <class Item, std::size_t N, auto f>
struct Fieldwise<std::array<Item, N>, void, f> {
    static constexpr bool fits = laws::Foldable<f, Item>;

    static constexpr std::tuple<std::optional<Item>> inputs(const std::array<Item, N>& value) {
        return {std::optional<Item>(std::in_place, value[0])};
    }

    struct State {
        std::array<typename Fold<Item, f>::State, N> items{};

        static constexpr State of(const std::array<Item, N>& value) {
            State state;
            for (std::size_t i = 0; i < N; ++i) {
                state.items[i] = Fold<Item, f>::lift(value[i]);
            }
            return state;
        }

        constexpr void add(const std::array<Item, N>& value) {
            for (std::size_t i = 0; i < N; ++i) {
                Fold<Item, f>::add(items[i], value[i]);
            }
        }

        constexpr void absorb(State&& later) {
            for (std::size_t i = 0; i < N; ++i) {
                Fold<Item, f>::merge(items[i], std::move(later.items[i]));
            }
        }

        constexpr auto result() {
            std::array<typename Fold<Item, f>::Result, N> results{};
            for (std::size_t i = 0; i < N; ++i) {
                results[i] = Fold<Item, f>::finish(std::move(items[i]));
            }
            return results;
        }
    };
};

template <class V, std::size_t Count>
concept HasParts = (Product<V> && field_count<V> == Count)
    || (Array<V> && (std::tuple_size<V>::value == Count || (Count == 1 && std::tuple_size<V>::value > 1)));

template <auto... f>
struct EachAdaptor : Adaptor<f...> {
    static constexpr std::string_view name = "Each";
    static constexpr std::string_view needs =
        "Each needs a tuple or struct with one field for each combiner, or an array";
    static constexpr bool commutative = (is_commutative<f> && ...);
    static constexpr std::size_t count = sizeof...(f);

    template <class V>
    using Split =
        Fieldwise<V, std::conditional_t<Array<V> && count == 1, void, std::make_index_sequence<count>>, f...>;

    /// Not the concept itself, whose answer clang 23 would reuse for another `count`.
    template <class V>
    static constexpr bool takes = HasParts<V, count>;

    template <class V>
        requires takes<V>
    static constexpr auto inputs(const V& value) {
        return Split<V>::inputs(value);
    }

    /// A lone combiner is tried on each element of an array, or on 64 from end to end of a longer one.
    template <class V, class Items = present_t<V>>
        requires(count == 1 && Array<Items>)
    static void try_on(std::span<const V> values) {
        constexpr std::size_t size = std::tuple_size_v<Items>;
        constexpr std::size_t tried = size < 64 ? size : 64;
        for (std::size_t i = 0; i < tried; ++i) {
            std::array<element_t<Items>, laws::most_tried> column{};
            std::size_t filled = 0;
            for (const V& value : values) {
                if (const Items* const items = find_present(value); items && filled < column.size()) {
                    column[filled++] = (*items)[tried == size ? i : i * (size - 1) / 63];
                }
            }
            (try_on_values<f, element_t<Items>>({column.data(), filled}), ...);
        }
    }

    template <class V>
        requires takes<V> && Split<V>::fits
    [[gnu::always_inline]] static constexpr auto lift(const V& value) {
        return Split<V>::State::of(value);
    }

    [[gnu::always_inline]] static constexpr void add(auto& state, const auto& value) { state.add(value); }
};

} // namespace detail

/// Gives each field of a tuple, pair, struct or array its own combiner, and yields the `std::tuple` of their
/// results. A lone combiner takes every element of an array, and yields an array.
template <auto f, auto... more>
inline constexpr detail::SkipEmpty<detail::EachAdaptor<f, more...>> Each{};

} // namespace mapfold
