// The one shape in which `eval` and the engine use combiners.
#pragma once

#include <mapfold/laws/kept_state.hpp>
#include <mapfold/laws/steps.hpp>
#include <mapfold/record/owned.hpp>

namespace mapfold::detail {

/// Several folds as one, which takes a value for each.
template <class Indices, class... Folds>
struct SideBySide;

template <std::size_t... I, class... Folds>
struct SideBySide<std::index_sequence<I...>, Folds...> {
    using State = std::tuple<typename Folds::State...>;
    using Result = std::tuple<typename Folds::Result...>;

    [[gnu::always_inline]] static constexpr State lift(const auto&... values) {
        return State{Folds::lift(values)...};
    }
    [[gnu::always_inline]] static constexpr void add(State& state, const auto&... values) {
        (Folds::add(std::get<I>(state), values), ...);
    }
    [[gnu::always_inline]] static constexpr void merge(State& state, State&& other) {
        (Folds::merge(std::get<I>(state), std::move(std::get<I>(other))), ...);
    }
    static constexpr Result finish(State&& state) {
        return Result{Folds::finish(std::move(std::get<I>(state)))...};
    }
};

/// Folds values of `V` with every `f` at once. `State` and `Result` own their bytes.
template <class V, auto... f>
struct Fold : SideBySide<std::make_index_sequence<sizeof...(f)>, Fold<V, f>...> {
    using All = SideBySide<std::make_index_sequence<sizeof...(f)>, Fold<V, f>...>;
    using State = typename All::State;

    [[gnu::always_inline]] static constexpr State lift(const V& value) {
        return All::lift((static_cast<void>(f), value)...);
    }
    [[gnu::always_inline]] static constexpr void add(State& state, const V& value) {
        All::add(state, (static_cast<void>(f), value)...);
    }
};

template <class V, auto f>
struct Fold<V, f> {
private:
    using Combiner = Steps<f, V>;
    using Viewed = typename Combiner::State;
    using Finished = decltype(Combiner::finish(std::declval<Viewed>()));

    /// A state of fixed size is simply copied whenever it changes.
    static constexpr bool is_kept = Viewing<Viewed> && can_grow<Viewed>();

public:
    using State = std::conditional_t<is_kept, KeptState<Viewed, V>, owned_t<Viewed>>;
    using Result = owned_t<Finished>;

    [[gnu::always_inline]] static constexpr State lift(const V& value) {
        if constexpr (is_kept) {
            return State(Combiner::lift(value));
        } else if constexpr (Viewing<Viewed>) {
            return own(Combiner::lift(value));
        } else {
            return Combiner::lift(value);
        }
    }

    [[gnu::always_inline]] static constexpr void add(State& state, const V& value) {
        if constexpr (is_kept) {
            state.add(value, [](Viewed& viewed, const V& kept) { Combiner::add(viewed, kept); });
        } else {
            update(state,
                   [&value](Viewed& viewed) __attribute__((always_inline)) { Combiner::add(viewed, value); });
        }
    }

    [[gnu::always_inline]] static constexpr void merge(State& state, State&& other) {
        if constexpr (is_kept) {
            state.absorb(std::move(other),
                         [](Viewed& viewed, Viewed&& more) { Combiner::absorb(viewed, std::move(more)); });
        } else {
            update(state, [&other](Viewed& viewed) { Combiner::absorb(viewed, lend(other)); });
        }
    }

    static constexpr Result finish(State&& state) {
        if constexpr (Viewing<Finished>) {
            return own(Combiner::finish(lend(state)));
        } else {
            return Combiner::finish(lend(state));
        }
    }

private:
    [[gnu::always_inline]] static constexpr decltype(auto) lend(State& state) {
        if constexpr (is_kept) {
            return std::move(state.get());
        } else if constexpr (Viewing<Viewed>) {
            return view_as<Viewed>(state);
        } else {
            return std::move(state);
        }
    }

    [[gnu::always_inline]] static constexpr void update(State& state, auto change) {
        if constexpr (Viewing<Viewed>) {
            Viewed viewed = lend(state);
            change(viewed);
            // Most values leave a state as it was, and then nothing need be copied.
            if (!identical(state, viewed)) {
                state = own(std::move(viewed));
            }
        } else {
            change(state);
        }
    }
};

} // namespace mapfold::detail
