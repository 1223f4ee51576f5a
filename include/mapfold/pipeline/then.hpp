// `stream >> stage` is the stream after that stage, once the stage has been checked against its types.
// It is an operator so that a job is one fold expression, and an error's trace is short.
#pragma once

#include <mapfold/partitioners/total_order.hpp>
#include <mapfold/pipeline/joined.hpp>

namespace mapfold::detail {

/// A stream whose types are not known yet. The stages after it are checked when they are.
struct Untyped {
    using record = std::tuple<>;
};

template <class...>
inline constexpr bool never = false;

template <class Stream>
concept Typed = !std::same_as<Stream, Untyped> && !std::same_as<Stream, Refused>;

template <class K, class V>
consteval bool require_data() {
    static_assert(Data<K>,
                  "mapfold: a key needs an order: use numbers, enums, strings, or optionals, tuples, "
                  "vectors, sets, maps or plain structs of those, or specialise Representation<Key>");
    static_assert(!Data<K> || Data<V>,
                  "mapfold: a value must be storable: use numbers, enums, strings, or optionals, tuples, "
                  "vectors, sets, maps or plain structs of those, or specialise Representation<Value>");
    return Data<K> && Data<V>;
}

/// A partitioner's arguments are known only when no `group` can follow.
template <class Stream>
consteval bool require_partitioner() {
    if constexpr (RoundStream<Stream>) {
        using S = typename Stream::Shape;
        using P = typename S::Partitioner;
        constexpr bool fits = std::same_as<P, TotalOrderPartitioner> || S::partitions_records
            || Partitioner<P, typename S::GroupKey>;
        static_assert(fits,
                      "mapfold: a partitioner takes (key, n) or (key, value, n) and returns an integer");
        return fits;
    } else {
        return true;
    }
}

template <class Stream, class Stage>
    requires(!Typed<Stream>)
constexpr auto operator>>(Stream stream, const Stage& /*stage*/) {
    return stream;
}

} // namespace mapfold::detail
