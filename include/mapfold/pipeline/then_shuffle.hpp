// Checks the stages from `combine` to `route` against the pairs that they are given.
#pragma once

#include <mapfold/laws/check.hpp>
#include <mapfold/pipeline/then.hpp>

namespace mapfold::detail {

template <class P>
concept PicksFields = requires { P::first + P::last; };

template <class P>
inline constexpr std::size_t last_field = [] {
    if constexpr (PicksFields<P>) {
        return std::size_t{P::last};
    } else {
        return std::size_t{0};
    }
}();

template <class Shape, class Stream>
constexpr auto reshaped(Stream stream, const typename Shape::Partitioner* p) {
    const auto round = as_round(stream);
    return Round<decltype(round.upstream), Shape>{round.upstream, p, round.stage};
}

template <class Stream>
using shape_t = typename decltype(as_round(std::declval<Stream>()))::Shape;

template <Typed Stream, auto... Fs>
constexpr auto operator>>(Stream stream, const CombineStage<Fs...>& /*stage*/) {
    if constexpr ((require_lawful<Fs, value_t<Stream>>() && ...)) {
        return reshaped<typename shape_t<Stream>::template WithCombiners<CombineStage<Fs...>>>(stream, &Hash);
    } else {
        return Refused{};
    }
}

template <Typed Stream, class P>
constexpr auto operator>>(Stream stream, const PartitionStage<P>& stage) {
    using Next = typename shape_t<Stream>::template WithPartitioner<P>;
    if constexpr (last_field<P> > most_fields<typename Next::Key>()) {
        static_assert(last_field<P> <= most_fields<typename Next::Key>(),
                      "mapfold: KeyField asks for a field past the key's last field; fields count from 1");
        return Refused{};
    } else if constexpr (Next::combines && Next::partitions_records) {
        static_assert(never<P>,
                      "mapfold: a partitioner that reads the value cannot follow combine, which merges "
                      "values that it might send to different parts; take (key, n), or drop combine");
        return Refused{};
    } else {
        return reshaped<Next>(stream, &stage.partitioner);
    }
}

template <Typed Stream, class Fields>
constexpr auto operator>>(Stream stream, const GroupStage<Fields>& /*stage*/) {
    using Before = shape_t<Stream>;
    using K = typename Before::Key;
    constexpr std::size_t count = last_field<Fields>;
    if constexpr (!requires { requires Fields::first == 1; }) {
        static_assert(never<Fields>,
                      "mapfold: a group is a key's leading fields: write group<KeyField<1, B>>");
        return Refused{};
    } else if constexpr (count > (Product<K> || Text<K> ? most_fields<K>() : 1)) {
        static_assert(never<Fields>, "mapfold: group asks for a field past the key's last field");
        return Refused{};
    } else if constexpr (last_field<typename Before::Partitioner> > count) {
        static_assert(never<Fields>,
                      "mapfold: the partitioner reaches outside the group's fields, and would "
                      "scatter a group over several parts; drop partition, or narrow its KeyField");
        return Refused{};
    } else if constexpr (Before::partitions_records) {
        static_assert(never<Fields>,
                      "mapfold: a partitioner that reads the value would scatter a group over "
                      "several parts; take (key, n), or drop group");
        return Refused{};
    } else {
        return reshaped<typename Before::template WithGroup<count>>(stream, as_round(stream).partitioner);
    }
}

template <Typed Stream>
constexpr auto operator>>(Stream stream, const SortValuesStage& /*stage*/) {
    return reshaped<typename shape_t<Stream>::WithSortedValues>(stream, as_round(stream).partitioner);
}

/// The pair that a reducer yields, or `void` if it cannot take what `Shape` gives it.
template <class Shape, class G, class K, class V>
auto reduced_pair(const ReduceStage<G, K, V>& /*stage*/) {
    using Key = typename Shape::GroupKey;
    using Argument = typename Shape::template Argument<>;
    if constexpr (std::same_as<G, Bare>) {
        return std::type_identity<std::pair<typename Shape::Key, typename Shape::Value>>{};
    } else if constexpr (!std::is_void_v<K>) {
        return std::conditional<Callable<G, const Key&, Argument&, Emit<K, V>&>, std::pair<K, V>, void>{};
    } else if constexpr (Callable<G, const Key&, Argument&>) {
        using Returned = returned_t<G, const Key&, Argument&>;
        return std::conditional<std::is_void_v<Returned>, void, std::pair<Key, deduced_t<Returned>>>{};
    } else {
        return std::type_identity<void>{};
    }
}

template <Typed Stream, class G, class K, class V>
constexpr auto operator>>(Stream stream, const ReduceStage<G, K, V>& stage) {
    using Shape = shape_t<Stream>;
    using Pair = typename decltype(reduced_pair<Shape>(stage))::type;
    if constexpr (!require_partitioner<Stream>()) {
        return Refused{};
    } else if constexpr (std::is_void_v<Pair> && Shape::combines && !Shape::groups) {
        static_assert(never<G>,
                      "mapfold: after combine the reducer gets the one finished value, not a range: write "
                      "reduce(g) for g(key, value), or reduce<K, V>(g) for g(key, value, emit)");
        return Refused{};
    } else if constexpr (std::is_void_v<Pair>) {
        static_assert(never<G>,
                      "mapfold: write reduce(g) where g(key, auto values) returns the new value, or "
                      "reduce<K, V>(g) for g(key, auto values, auto& emit)");
        return Refused{};
    } else if constexpr (require_data<typename Pair::first_type, typename Pair::second_type>()) {
        using Yield = std::tuple<typename Pair::first_type, typename Pair::second_type>;
        const auto round = as_round(stream);
        return Round<decltype(round.upstream), Shape, ReduceStage<G, K, V>, Yield>{round.upstream,
                                                                                   round.partitioner, &stage};
    } else {
        return Refused{};
    }
}

/// The stream of a job that has no more stages: its last pairs are sorted.
template <class Stream>
constexpr auto finished(Stream stream) {
    if constexpr (!Typed<Stream> || RoutedStream<Stream>) {
        return stream;
    } else if constexpr (JoinedStream<Stream>) {
        return as_round(stream.upstream);
    } else if constexpr (require_partitioner<Stream>()) {
        return as_round(stream);
    } else {
        return Refused{};
    }
}

template <Typed Stream, class F, FixedString... Names>
constexpr auto operator>>(Stream stream, const RouteStage<F, Names...>& stage) {
    using Last = decltype(finished(stream));
    if constexpr (!Typed<Last>) {
        return Refused{};
    } else if constexpr (requires(const key_t<Last>& key, const value_t<Last>& value) {
                             requires Scalar<decltype(stage.function(key, value))>;
                             requires !Floating<decltype(stage.function(key, value))>;
                         }) {
        return Routed<Last, F, Names...>{finished(stream), &stage.function};
    } else {
        static_assert(never<F>,
                      "mapfold: the f of route<...>(f) takes (key, value) and returns the index of a "
                      "name, as an integer or an enum");
        return Refused{};
    }
}

} // namespace mapfold::detail
