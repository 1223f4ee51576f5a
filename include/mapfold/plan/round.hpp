// One shuffle, and what is done with its groups.
#pragma once

#include <mapfold/laws/check.hpp>
#include <mapfold/laws/fold.hpp>
#include <mapfold/laws/trial.hpp>
#include <mapfold/partitioners/hash.hpp>
#include <mapfold/partitioners/partitioner.hpp>
#include <mapfold/partitioners/total_order.hpp>
#include <mapfold/plan/grouping.hpp>
#include <mapfold/plan/streams.hpp>
#include <mapfold/plan/values.hpp>

namespace mapfold {

template <auto... Combiners>
struct CombineStage;

namespace detail {

template <class V, class Combiners>
struct Combined {
    using Fold = void;
    using Value = V;
};
template <class V, auto F, auto... More>
struct Combined<V, CombineStage<F, More...>> {
    using Fold = detail::Fold<V, F, More...>;
    using Value = typename Fold::Result;
};

template <class Combiners>
inline constexpr bool any_needs_trial = false;
template <auto... Fs>
inline constexpr bool any_needs_trial<CombineStage<Fs...>> = (needs_trial<Fs> || ...);

/// Tries the user's own combiners on the first of one key's real values, which are `read(*first)` and so on.
template <class V, auto... Fs>
void try_combiners(CombineStage<Fs...> /*stage*/, auto first, auto last, auto read) {
    if constexpr (any_needs_trial<CombineStage<Fs...>>) {
        // An array, since a std::vector<bool> has no span. Spare places repeat a value: V may have no
        // default.
        std::size_t count = 0;
        const auto take = [&, spare = first](std::size_t /*place*/) -> V {
            count += first != last;
            return read(*(first != last ? first++ : spare));
        };
        const auto values = [&]<std::size_t... I>(std::index_sequence<I...>) {
            return std::array<V, sizeof...(I)>{take(I)...};
        }(std::make_index_sequence<laws::most_tried>{});
        (try_on_values<Fs, V>(std::span<const V>(values.data(), count)), ...);
    }
}

template <class P, class K, class V>
concept ReadsValue = RecordPartitioner<P, K, V> && !Partitioner<P, K>;

/// How a round brings its pairs together, and what its reducer is therefore given.
template <class K, class V, class CombinersT = CombineStage<>, class P = std::remove_const_t<decltype(Hash)>,
          std::size_t GroupFields = 0, bool SortsValues = false>
struct RoundTraits {
    using Key = K;
    using Mapped = V;
    using Combiners = CombinersT;
    using Partitioner = P;
    using Fold = typename Combined<V, Combiners>::Fold;
    using Value = typename Combined<V, Combiners>::Value;
    using GroupKey = leading_fields_t<GroupFields, K>;
    using Item = std::conditional_t<GroupFields != 0, std::pair<K, Value>, Value>;

    static constexpr std::size_t group_fields = GroupFields;
    static constexpr bool groups = GroupFields != 0;
    static constexpr bool combines = !std::is_void_v<Fold>;
    static constexpr bool sorts_values = SortsValues && !combines;
    static constexpr bool partitions_records = ReadsValue<P, K, V> || ReadsValue<P, K, Value>;

    /// The reducer's second argument.
    template <class Cursor = ArrayCursor<Item>>
    using Argument = std::conditional_t<combines && !groups, Value, Values<Cursor>>;

    template <class C>
    using WithCombiners = RoundTraits<K, V, C>;
    template <class Q>
    using WithPartitioner = RoundTraits<K, V, Combiners, Q>;
    template <std::size_t Count>
    using WithGroup = RoundTraits<K, V, Combiners, P, Count>;
    using WithSortedValues = RoundTraits<K, V, Combiners, P, GroupFields, true>;
};

/// The groups of a round, as `(key, values)`: the start of its tail.
template <class Traits>
struct Grouped {
    using record = std::tuple<typename Traits::GroupKey, typename Traits::template Argument<>>;
    using checks = Checks<>;
    static constexpr bool has_named_columns = false;

    static constexpr auto through(auto next) { return next; }
};

/// What a round does when it has no reducer: it yields every pair of each group.
template <class Traits>
struct Ungroup : Stateless<Ungroup<Traits>> {
    template <class>
    using output = std::tuple<typename Traits::Key, typename Traits::Value>;
    static constexpr std::string_view name = "reduce";
    static constexpr std::string_view what =
        Traits::combines ? "each key with its combined value" : "every pair";

    [[gnu::always_inline]] constexpr void operator()(auto& next, Context& context, const auto& key,
                                                     const auto& values) const {
        if constexpr (Traits::groups) {
            for (const auto& [whole, value] : values) {
                next(context, whole, value);
            }
        } else if constexpr (Traits::combines) {
            next(context, key, values);
        } else {
            for (const auto& value : values) {
                next(context, key, value);
            }
        }
    }
};

template <class Traits>
using Ungrouped = Piped<Grouped<Traits>, Ungroup<Traits>>;

/// The check of the laws of the combiners `Fs` on values of `V`.
template <class V, class Combiners>
struct Laws {};

template <class V, auto... Fs>
using Unlawful = Diagnostic<std::type_identity<std::disjunction<laws::CombinerDiagnostic<Fs, V>...>>{}>;

template <class V, auto... Fs, class... Rest>
constexpr auto first_failure(Checks<Laws<V, CombineStage<Fs...>>, Rest...> /*checks*/) {
    if constexpr (std::disjunction_v<laws::CombinerDiagnostic<Fs, V>...>) {
        return Unlawful<V, Fs...>{};
    } else {
        return first_failure(Checks<Rest...>{});
    }
}

[[noreturn, gnu::cold, gnu::noinline]] inline void refuse_part(std::string_view part, std::string_view key,
                                                               std::size_t parts) {
    throw_as<Error>({"the partitioner returned ", part, " for the key ", key, ", but with ", describe(parts),
                     parts == 1 ? " part" : " parts", " the last is ", describe(parts - 1)});
}

/// Shuffles the pairs of `upstream`, and passes each group through `tail`: the reducer, and any stages after
/// it that keep its order and its parts. `Last` is the step that made it; `source` for a join.
template <class Upstream, class TraitsT, Step Last = Step::map, class Tail = Ungrouped<TraitsT>>
struct Round {
    using record = typename Tail::record;
    using Traits = TraitsT;
    using checks =
        decltype(checks_t<Upstream>{} + Checks<Laws<typename Traits::Mapped, typename Traits::Combiners>>{}
                 + checks_t<Tail>{});
    static constexpr Step step = Last;
    static constexpr bool joins = Joined<Tail>;
    static constexpr bool has_named_columns = Upstream::has_named_columns;

    Upstream upstream;
    const typename Traits::Partitioner* partitioner;
    Tail tail{};

    /// The same shuffle with another tail.
    template <Step Now = Last, class Other>
    constexpr Round<Upstream, Traits, Now, Other> with_tail(Other other) const {
        return {upstream, partitioner, other};
    }

    /// The part of a key, or of a key and its value; an error unless it exists.
    constexpr std::size_t part_of(std::size_t parts, const auto& key, const auto&... value) const {
        const auto part = (*partitioner)(key, value..., parts);
        if (static_cast<UInt128>(part) >= parts) [[unlikely]] {
            refuse_part(describe(part), describe(key), parts);
        }
        return static_cast<std::size_t>(part);
    }
};

/// It has no reducer yet, so the next stages may still shape it.
template <class Stream>
concept OpenRound = RoundStream<Stream> && Stream::step >= Step::map && Stream::step < Step::reduce;

/// Its order was asked for, so a `map` after it keeps that order.
template <class Stream>
concept OrderedRound = RoundStream<Stream> && (Stream::step == Step::order_by || Stream::step == Step::limit);

/// The keys of its upstream only rank the values. These form one group, of which no more than the first
/// `partitioner->count()` are needed.
template <class Stream>
concept LimitedRound = RoundStream<Stream> && Stream::step == Step::limit;

template <class P>
concept NeverFails = P::never_fails;

/// A round that only sorts `pairs`.
template <class Stream>
constexpr auto new_round(Stream pairs) {
    return Round<Stream, RoundTraits<key_t<Stream>, value_t<Stream>>>{pairs, &Hash};
}

/// The round that `pairs` are in, if it is open; or else a new one.
template <class Stream>
constexpr auto open_round(Stream pairs) {
    if constexpr (OpenRound<Stream>) {
        return pairs;
    } else {
        return new_round(pairs);
    }
}

template <class Stream>
using traits_t = typename decltype(open_round(std::declval<Stream>()))::Traits;

/// The tail of this open round holds a filter of its combined values.
template <class R>
concept FiltersCombined = OpenRound<R> && OnlyDrops<typename decltype(R::tail)::S>;

/// The open round of `pairs`, with other `Traits`.
template <class Traits, Step Now, class Stream>
constexpr auto reshaped(Stream pairs, const typename Traits::Partitioner* partitioner) {
    auto round = open_round(pairs);
    using Upstream = decltype(round.upstream);
    if constexpr (FiltersCombined<decltype(round)>) {
        return Round<Upstream, Traits, Now, decltype(round.tail)>{round.upstream, partitioner, round.tail};
    } else {
        return Round<Upstream, Traits, Now>{round.upstream, partitioner};
    }
}

/// A partitioner's arguments are known only when no `group` can follow, so later stages ask this.
template <class Stream>
consteval bool partitioner_fits() {
    if constexpr (OpenRound<Stream>) {
        using S = typename Stream::Traits;
        using P = typename S::Partitioner;
        return std::same_as<P, TotalOrderPartitioner> || S::partitions_records
            || Partitioner<P, typename S::GroupKey>;
    } else {
        return true;
    }
}

/// The sink of a round's groups, which passes the round's pairs to `next`.
template <RoundStream R>
constexpr auto reduce_sink(const R& round, auto next) {
    return round.tail.through(std::move(next));
}

} // namespace detail
} // namespace mapfold
