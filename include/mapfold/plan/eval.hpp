// The meaning of a job, in the plainest code. The engine is tested against it, and shares nothing with it but
// the streams.
#pragma once

#include <mapfold/plan/plan.hpp>
#include <mapfold/record/canonical.hpp>

#include <algorithm>
#include <vector>

namespace mapfold {
namespace detail {

template <class Range>
using range_of_t = RangeOf<std::decay_t<decltype(*std::begin(std::declval<Range&>()))>>;

template <class K, class V>
struct OwnedRow {
    owned_t<K> key;
    owned_t<V> value;
};

/// The order of a round's rows. It names no more of the round than it must, so that jobs share their sorts.
template <class Key, std::size_t GroupFields, bool Groups, bool SortsValues>
struct RowOrder {
    template <class Row>
    static constexpr std::vector<const Row*> sorted(const std::vector<Row>& rows) {
        std::vector<const Row*> all(rows.size(), nullptr);
        std::transform(rows.begin(), rows.end(), all.begin(), [](const Row& row) { return &row; });
        std::sort(all.begin(), all.end(), [](const Row* a, const Row* b) {
            auto order = of_groups(a, b);
            order = order == 0 && Groups ? compare(a->key, b->key) : order;
            order = order == 0 && SortsValues ? compare(a->value, b->value) : order;
            return order == 0 ? a < b : order < 0;
        });
        return all;
    }

    static constexpr auto end_of_group(auto first, auto last) {
        return std::find_if(first, last, [&](const auto* row) { return of_groups(*first, row) != 0; });
    }

    static constexpr auto end_of_key(auto first, auto last) {
        return std::find_if(first, last,
                            [&](const auto* row) { return compare((*first)->key, row->key) != 0; });
    }

private:
    static constexpr auto of_groups(const auto* a, const auto* b) {
        return compare(leading_fields<GroupFields>(view_as<Key>(a->key)),
                       leading_fields<GroupFields>(view_as<Key>(b->key)));
    }
};

template <class S>
using RowOrderOf = RowOrder<typename S::Key, S::group_fields, S::groups, S::sorts_values>;

/// `splits.template feed<I>(f)` calls `f` with each split of input `I`.
template <class Splits>
class Evaluation {
public:
    constexpr explicit Evaluation(Splits splits) : splits_(splits) {}

    template <class Stream>
    constexpr auto result(const Stream& stream) {
        std::vector<std::pair<owned_t<key_t<Stream>>, owned_t<value_t<Stream>>>> pairs;
        walk(*this, unrouted(stream), [&] {
            return [&](Context&, const key_t<Stream>& key, const value_t<Stream>& value) {
                // There are no folders, but a pair that has none is an error here too.
                if constexpr (RoutedStream<Stream>) {
                    stream.route_of(key, value);
                } else if constexpr (FolderedStream<Stream>) {
                    stream.folders_of(key, value);
                }
                pairs.emplace_back(own(key), own(value));
            };
        });
        return pairs;
    }

    template <class Input>
    constexpr void read(const Input& input, auto make_sink) {
        auto sink = make_sink();
        splits_.template feed<Input::index>([&](auto& split) {
            std::uint64_t index = 0;
            for (auto&& element : split) {
                context_.set_index(index++);
                input.pass(element, [&](const auto&... fields) { sink(context_, fields...); });
            }
        });
    }

    template <class R>
    constexpr void reduce(const R& round, auto make_sink) {
        using S = typename R::Traits;
        const auto rows = rows_of(round.upstream);
        auto reducer = reduce_sink(round, make_sink());
        context_.set_index(0);
        if constexpr (LimitedRound<R>) {
            std::vector<OwnedRow<typename S::Key, typename S::Mapped>> unranked;
            for (const auto* row :
                 RowOrderOf<RoundTraits<key_t<decltype(R::upstream)>, typename S::Mapped>>::sorted(rows)) {
                unranked.push_back({{}, row->value});
            }
            reduce_rows<S>(unranked, reducer);
        } else {
            reduce_rows<S>(rows, reducer);
        }
    }

    template <class Side>
    constexpr auto table(const Side& side) {
        return Table<key_t<Side>, value_t<Side>>{rows_of(side)};
    }

private:
    template <class Stream>
    constexpr auto rows_of(const Stream& stream) {
        std::vector<OwnedRow<key_t<Stream>, value_t<Stream>>> rows;
        walk(*this, stream, [&] {
            return [&](Context&, const key_t<Stream>& key, const value_t<Stream>& value) {
                rows.push_back({own(detail::canonical(key)), own(value)});
            };
        });
        return rows;
    }

    template <class K, class V>
    struct Table {
        std::vector<OwnedRow<K, V>> rows;
        std::vector<const OwnedRow<K, V>*> sorted = RowOrderOf<RoundTraits<K, V>>::sorted(rows);

        constexpr void find(const K& key, auto found) const {
            const auto is_before = [&](const auto* row) { return compare(row->key, key) < 0; };
            for (auto row = std::partition_point(sorted.begin(), sorted.end(), is_before);
                 row != sorted.end() && compare((*row)->key, key) == 0; ++row) {
                found(view_as<V>((*row)->value));
            }
        }
    };

    template <class S, class Row>
    constexpr void reduce_rows(const std::vector<Row>& rows, auto& reducer) {
        const auto sorted = RowOrderOf<S>::sorted(rows);
        for (auto first = sorted.begin(); first != sorted.end();) {
            const auto last = RowOrderOf<S>::end_of_group(first, sorted.end());
            reduce_group<S>(first, last, reducer);
            first = last;
        }
    }

    template <class S>
    constexpr void reduce_group(auto first, auto last, auto& reducer) {
        using Cursor = ArrayCursor<typename S::Item>;
        const typename S::Key group = view_as<typename S::Key>((*first)->key);
        const auto& key = leading_fields<S::group_fields>(group);
        std::vector<typename Cursor::Slot> items;
        while (first != last) {
            const typename S::Key whole = view_as<typename S::Key>((*first)->key);
            typename S::Value value = next_value<S>(first, last);
            if constexpr (S::groups) {
                items.push_back({{whole, std::move(value)}});
            } else {
                items.push_back({std::move(value)});
            }
        }
        if constexpr (S::combines && !S::groups) {
            reducer(context_, key, std::move(items[0].item));
        } else {
            reducer(context_, key,
                    Values<Cursor>({items.data()}, {items.data() + items.size()}, items.size()));
        }
    }

    /// Takes one row's value or, with a combiner, one key's: folded in input order.
    template <class S>
    static constexpr typename S::Value next_value(auto& row, auto last) {
        const auto mapped = [](const auto* from) -> decltype(auto) {
            return view_as<typename S::Mapped>(from->value);
        };
        if constexpr (S::combines) {
            using Fold = typename S::Fold;
            const auto& key = (*row)->key;
            last = RowOrderOf<S>::end_of_key(row, last);
            if (!std::is_constant_evaluated()) {
                try_combiners<typename S::Mapped>(typename S::Combiners{}, row, last, mapped);
            }
            try {
                auto state = Fold::lift(mapped(*row));
                while (++row != last) {
                    Fold::add(state, mapped(*row));
                }
                return Fold::finish(std::move(state));
            } catch (const Error& error) {
                throw Error("key " + describe(key) + ": " + error.what());
            }
        } else if constexpr (S::sorts_values) {
            return detail::canonical(mapped(*row++));
        } else {
            return mapped(*row++);
        }
    }

    Splits splits_;
    Context context_;
};

template <class... Ranges>
struct SplitsOfOne {
    std::tuple<Ranges&...> ranges;
    template <std::size_t>
    constexpr void feed(auto f) const {
        std::apply([&](auto&... each) { (f(each), ...); }, ranges);
    }
};

template <class... Ranges>
struct OneSplitEach {
    std::tuple<Ranges...>* ranges;
    template <std::size_t I>
    constexpr void feed(auto f) const {
        f(std::get<I>(*ranges));
    }
};

template <class Stream>
constexpr auto evaluate(const Stream& stream, auto splits) {
    if constexpr (Typed<Stream>) {
        return Evaluation(splits).result(stream);
    } else {
        return std::vector<std::pair<int, int>>{};
    }
}

} // namespace detail

/// Runs a job on one thread, while compiling if need be. The ranges are read in turn.
/// Returns a `std::vector` of pairs in the order of the reducer's keys. There are no parts, so no partitioner
/// is called.
template <detail::Part J, detail::Iterable First, detail::Iterable... More>
constexpr auto eval(const J& job, First&& first, More&&... more) {
    return detail::evaluate(
        detail::plan<detail::ForEach<detail::range_of_t<First>>>(job),
        detail::SplitsOfOne<std::remove_reference_t<First>, std::remove_reference_t<More>...>{
            {first, more...}});
}

/// The same for ranges written in braces.
template <detail::Part J, class First, class... More>
constexpr auto eval(const J& job, std::initializer_list<First>&& first,
                    std::initializer_list<More>&&... more) {
    return mapfold::eval(job, first, more...);
}

/// The same for a job with several inputs.
template <detail::Part J, detail::Iterable... Each>
constexpr auto eval(const J& job, Inputs<Each...> given) {
    return detail::evaluate(detail::plan<detail::ForEach<detail::range_of_t<Each>...>>(job),
                            detail::OneSplitEach<Each...>{&given.each});
}

} // namespace mapfold
