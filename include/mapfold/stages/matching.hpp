// How the two sides of a join meet: in a round over their union, or in a table.
#pragma once

#include <mapfold/plan/then.hpp>

namespace mapfold::detail {

enum class JoinKind : std::uint8_t { inner, left, full, semi, anti };

constexpr std::string_view join_name(JoinKind kind) {
    constexpr std::string_view names[]{"join", "left_join", "full_join", "semi_join", "anti_join"};
    return names[static_cast<std::size_t>(kind)];
}

/// It asks only whether a key is on the right side, and yields pairs of the left.
template <JoinKind Kind>
concept OnlyAsks = Kind == JoinKind::semi || Kind == JoinKind::anti;

/// The value that a join yields.
template <JoinKind Kind, class L, class R>
using joined_t =
    std::conditional_t<OnlyAsks<Kind>, L,
                       std::pair<std::conditional_t<Kind == JoinKind::full, std::optional<L>, L>,
                                 std::conditional_t<Kind == JoinKind::inner, R, std::optional<R>>>>;

/// Whether a key is or holds an empty optional. As in SQL, such a key matches nothing.
template <class K>
constexpr bool has_null(const K& key) {
    if constexpr (Reversed<K>) {
        return has_null(key.value);
    } else if constexpr (Represented<K>) {
        return has_null(Representation<K>::to(key));
    } else if constexpr (Optional<K>) {
        return !key || has_null(*key);
    } else if constexpr (Collection<K>) {
        for (const typename K::value_type& item : key) {
            if (has_null(item)) {
                return true;
            }
        }
        return false;
    } else if constexpr (Variant<K>) {
        return visit_active(key, [](const auto& held) { return has_null(held); });
    } else if constexpr (Product<K>) {
        return apply_fields(key, [](const auto&... fields) { return (has_null(fields) || ...); });
    } else {
        return false;
    }
}

/// `key` as a `K`, which differs in what is optional. Where `K` is not, `key` has a value.
template <class K, class Key>
[[gnu::always_inline]] constexpr decltype(auto) join_key(const Key& key) {
    if constexpr (std::same_as<borrowed_t<K>, borrowed_t<Key>>) {
        return key;
    } else if constexpr (Optional<K> && Optional<Key>) {
        return key ? borrowed_t<K>(exactly<element_t<borrowed_t<K>>>(join_key<element_t<K>>(*key)))
                   : borrowed_t<K>();
    } else if constexpr (Optional<Key>) {
        return join_key<K>(*key);
    } else if constexpr (Optional<K>) {
        return borrowed_t<K>(exactly<element_t<borrowed_t<K>>>(join_key<element_t<K>>(key)));
    } else {
        using Viewed = borrowed_t<K>;
        return make_fields<Viewed>([&]<std::size_t I> {
            return exactly<field_t<I, Viewed>>(join_key<field_t<I, K>>(field<I>(key)));
        });
    }
}

/// Makes the keys of one side into `K`s. It drops those that match nothing, unless the join `KeepsNull`, and
/// the values unless it `KeepsValues`.
template <class K, bool KeepsNull, bool KeepsValues = true>
struct JoinKeys : Stateless<JoinKeys<K, KeepsNull, KeepsValues>> {
    template <class In>
    using output = std::tuple<K, std::conditional_t<KeepsValues, std::tuple_element_t<1, In>, NoValue>>;

    template <class Key>
    [[gnu::always_inline]] constexpr void operator()(auto& next, Context& context, const Key& key,
                                                     const auto& value) const {
        if (!KeepsNull && has_null(key)) {
            return;
        }
        if constexpr (KeepsValues) {
            next(context, join_key<K>(key), value);
        } else {
            next(context, join_key<K>(key), NoValue());
        }
    }
};

/// A value of one side or the other.
template <class L, class R>
using Either = std::pair<std::optional<L>, std::optional<R>>;

template <std::size_t Side, class Marked>
struct MarkSide : Stateless<MarkSide<Side, Marked>> {
    template <class In>
    using output = std::tuple<std::tuple_element_t<0, In>, Marked>;

    [[gnu::always_inline]] constexpr void operator()(auto& next, Context& context, const auto& key,
                                                     const auto& value) const {
        Marked marked;
        std::get<Side>(marked).emplace(value);
        next(context, key, marked);
    }
};

/// Yields what a join makes of one left value. `for_each_match(f)` calls `f` with each right value of its
/// key.
template <JoinKind Kind, class R, class L>
[[gnu::always_inline]] constexpr void join_one(auto& next, Context& context, const auto& key, const L& left,
                                               auto for_each_match) {
    bool matched = false;
    for_each_match([&](const R& right) __attribute__((always_inline)) {
        matched = true;
        if constexpr (!OnlyAsks<Kind>) {
            next(context, key, std::pair<const L&, const R&>(left, right));
        }
    });
    if constexpr (OnlyAsks<Kind>) {
        if (matched == (Kind == JoinKind::semi)) {
            next(context, key, left);
        }
    } else if constexpr (Kind != JoinKind::inner) {
        if (!matched) {
            next(context, key, std::pair<const L&, std::optional<R>>(left, std::nullopt));
        }
    }
}

/// The reducer of a join. The right side was fed first, so its values lead. It keeps only the last of them,
/// and walks the others again for each left value, so neither side of a key has to fit in memory.
template <JoinKind Kind, class L, class R>
struct PairUp : Stateless<PairUp<Kind, L, R>> {
    static constexpr std::string_view name = join_name(Kind);
    static constexpr std::string_view what = "the two above";
    static constexpr bool joins = !OnlyAsks<Kind>;

    template <class In>
    using output = std::tuple<std::tuple_element_t<0, In>, joined_t<Kind, L, R>>;

    [[gnu::always_inline]] constexpr void operator()(auto& next, Context& context, const auto& key,
                                                     const auto& values) const {
        const bool is_null = Kind == JoinKind::full && has_null(key);
        std::size_t rights = 0;
        Either<L, R> last;
        const auto for_each_right = [&](auto visit) __attribute__((always_inline)) {
            auto right = values.begin();
            for (std::size_t i = 1; !OnlyAsks<Kind> && i < rights; ++i, ++right) {
                visit(*right);
            }
            visit(last);
        };
        for (Either<L, R> marked : values) {
            if (marked.second) {
                last.second.emplace(std::move(*marked.second));
                ++rights;
                continue;
            }
            join_one<Kind, R>(
                next, context, key, *marked.first, [&](auto found) __attribute__((always_inline)) {
                    if (last.second && !is_null) {
                        for_each_right([&](const Either<L, R>& right)
                                           __attribute__((always_inline)) { found(*right.second); });
                    }
                });
        }
        if constexpr (Kind == JoinKind::full) {
            if (last.second && (is_null || rights == values.size())) {
                for_each_right([&](const Either<L, R>& right) { next(context, key, right); });
            }
        }
    }
};

/// Both sides have the same key type.
template <JoinKind Kind, class Left, class Right>
constexpr auto shuffled_join(Left left, Right right) {
    using Marked = Either<value_t<Left>, value_t<Right>>;
    using Both = United<Piped<Right, MarkSide<1, Marked>>, Piped<Left, MarkSide<0, Marked>>>;
    using Traits = RoundTraits<key_t<Left>, Marked>;
    using Tail = Piped<Grouped<Traits>, PairUp<Kind, value_t<Left>, value_t<Right>>>;
    return Round<Both, Traits, Step::source, Tail>{
        {{Piped<Right, MarkSide<1, Marked>>{right, {}}, Piped<Left, MarkSide<0, Marked>>{left, {}}}}, &Hash};
}

/// What a `LookedUp` stream does with each left pair.
template <JoinKind Kind, class K, class L, class R>
struct Probe {
    using record = std::tuple<K, joined_t<Kind, L, R>>;
    static constexpr std::string_view name = join_name(Kind);
    static constexpr bool joins = !OnlyAsks<Kind>;

    template <class Table, class Next>
    struct Sink {
        const Table* table;
        Conforming<record, Next> next;

        [[gnu::always_inline]] constexpr void operator()(Context& context, const K& key, const L& left) {
            join_one<Kind, R>(next, context, key, left,
                              [&](auto found) __attribute__((always_inline)) { table->find(key, found); });
        }
    };

    template <class Table, class Next>
    constexpr Sink<Table, Next> sink(const Table& table, Next next) const {
        return {&table, {std::move(next)}};
    }
};

} // namespace mapfold::detail
