// What the built-in combiners share: the aggregator's interface, and passing over empty optionals.
#pragma once

#include <mapfold/laws/forms.hpp>

namespace mapfold::detail {

template <class V>
struct Present : std::type_identity<V> {};
template <class V>
struct Present<std::optional<V>> : Present<V> {};

/// The value inside any number of optionals.
template <class V>
using present_t = typename Present<V>::type;

/// That value, or null if an optional on the way is empty.
template <class V>
constexpr const present_t<V>* find_present(const V& value) {
    if constexpr (Optional<V>) {
        return value ? find_present(*value) : nullptr;
    } else {
        return &value;
    }
}

/// Makes an aggregator of a `Rule`, which has a `name`, says what it `needs`, and names the `State<V>` of
/// each value type that it takes. A state is `Data` with `add(value)`, `absorb(other)` and `result()`. It
/// starts from `State::of(first_value)` if it has that, and else from `State{}`. The order of the values
/// must not matter, unless the rule sets `needs_order`.
template <class Rule>
struct BuiltIn {
    static constexpr bool built_in = true;
    static constexpr bool commutative = !requires { requires Rule::needs_order; };
    static constexpr std::string_view name = Rule::name;
    static constexpr std::string_view needs = Rule::needs;

    template <class V, class State = typename Rule::template State<present_t<V>>>
    [[gnu::always_inline]] static constexpr std::conditional_t<Optional<V>, std::optional<State>, State>
    lift(const V& value) {
        if constexpr (Optional<V>) {
            std::optional<State> state;
            add(state, value);
            return state;
        } else if constexpr (requires { State::of(value); }) {
            return State::of(value);
        } else {
            State state{};
            state.add(value);
            return state;
        }
    }

    template <class State, class V>
    [[gnu::always_inline]] static constexpr void add(State& state, const V& value) {
        if constexpr (Optional<V>) {
            if (value) {
                add(state, *value);
            }
        } else if constexpr (!Optional<State>) {
            state.add(value);
        } else if (state) {
            state->add(value);
        } else {
            state = lift(value);
        }
    }

    template <class State>
    static constexpr void absorb(State& state, std::type_identity_t<State>&& other) {
        detail::absorb_into(state, other);
    }

    template <class State>
    static constexpr State merge(State state, State other) {
        absorb(state, std::move(other));
        return state;
    }

    /// Not by value: g++ 12 cannot evaluate a move out of a parameter that holds a short string.
    template <class Given, class State = std::remove_cvref_t<Given>>
    static constexpr auto finish(Given&& given) {
        State state = std::forward<Given>(given);
        return detail::answer_of(state);
    }
};

} // namespace mapfold::detail
