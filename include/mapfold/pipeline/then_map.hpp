// Checks a `map` against the records that it is given.
#pragma once

#include <mapfold/pipeline/then.hpp>

namespace mapfold::detail {

template <class R, class... A>
auto parameters_of(R (*)(A...)) -> std::tuple<std::remove_cvref_t<A>...>;
template <class R, class C, class... A>
auto parameters_of(R (C::*)(A...)) -> std::tuple<std::remove_cvref_t<A>...>;
template <class R, class C, class... A>
auto parameters_of(R (C::*)(A...) const) -> std::tuple<std::remove_cvref_t<A>...>;
template <class F>
auto parameters_of(F) -> decltype(parameters_of(&F::operator()));

/// The pair that a mapper yields for a record: `void` if it cannot take the record, `Refused` if it returns
/// something else.
template <class F, class K, class V, class... Fields>
auto mapped_pair(const MapStage<F, K, V>& /*stage*/, std::type_identity<std::tuple<Fields...>> /*record*/) {
    if constexpr (std::same_as<F, Bare>) {
        if constexpr (sizeof...(Fields) >= 2) {
            return PairsIn<decltype(split_last(std::declval<const Fields&>()...))>{};
        } else {
            return std::type_identity<void>{};
        }
    } else if constexpr (!std::is_void_v<K>) {
        return std::conditional<Callable<F, const Fields&..., Emit<K, V>&>, std::pair<K, V>, void>{};
    } else if constexpr (Callable<F, const Fields&...>) {
        using Pair = typename PairsIn<std::remove_cvref_t<returned_t<F, const Fields&...>>>::type;
        return std::conditional<std::is_void_v<Pair>, Refused, Pair>{};
    } else {
        return std::type_identity<void>{};
    }
}

/// A mapper that names its types, or has no `auto` parameter, lets the stages after it be checked.
template <class F, class K, class V>
constexpr auto operator>>(Untyped stream, const MapStage<F, K, V>& stage) {
    if constexpr (!std::is_void_v<V>) {
        if constexpr (require_data<K, V>()) {
            return Mapped<Untyped, MapStage<F, K, V>, K, V>{stream, &stage};
        } else {
            return Refused{};
        }
    } else if constexpr (requires { parameters_of(stage.function); }) {
        return FromInput<0, Lines, decltype(parameters_of(stage.function)), false>{} >> stage;
    } else {
        return stream;
    }
}

template <Typed Stream, class F, class K, class V>
constexpr auto operator>>(Stream stream, const MapStage<F, K, V>& stage) {
    if constexpr (JoinedStream<Stream>) {
        return spread_sides(stream.upstream) >> stage;
    } else if constexpr (!require_partitioner<Stream>()) {
        return Refused{};
    } else {
        using Pair =
            typename decltype(mapped_pair(stage, std::type_identity<typename Stream::record>{}))::type;
        if constexpr (std::is_void_v<Pair> && std::same_as<F, Bare>) {
            static_assert(never<F>,
                          "mapfold: a bare map needs a key and a value, but a record here has one "
                          "field; put columns<Key, Value>() before it, or write map(f)");
            return Refused{};
        } else if constexpr (std::is_void_v<Pair> && std::is_void_v<K>) {
            static_assert(never<F>,
                          "mapfold: the mapper must take one parameter for each field of a record (a "
                          "line is a std::string_view); if it takes emit, write map<K, V>(f)");
            return Refused{};
        } else if constexpr (std::is_void_v<Pair>) {
            static_assert(never<F>,
                          "mapfold: the f of map<K, V>(f) must take one parameter for each field of a "
                          "record (a line is a std::string_view), then auto& emit");
            return Refused{};
        } else if constexpr (std::same_as<Pair, Refused>) {
            static_assert(never<F>,
                          "mapfold: the f of map(f) must return a std::pair{key, value}, an optional "
                          "pair or a range of pairs");
            return Refused{};
        } else if constexpr (require_data<typename Pair::first_type, typename Pair::second_type>()) {
            return Mapped<Stream, MapStage<F, K, V>, typename Pair::first_type, typename Pair::second_type>{
                stream, &stage};
        } else {
            return Refused{};
        }
    }
}

} // namespace mapfold::detail
