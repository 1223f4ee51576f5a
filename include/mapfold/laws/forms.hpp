// The three forms of a combiner, and the one law that types alone decide: closure.
#pragma once

#include <mapfold/laws/wrappers.hpp>
#include <mapfold/record/fields.hpp>

#include <cstdint>
#include <span>

namespace mapfold {
namespace detail {

/// How a combiner is called: a copy of an empty one is free, and lets its members be other than `const`.
template <class F>
using callee_t = std::conditional_t<std::is_empty_v<F>, F, const F&>;

template <class A, class V>
using lifted_t = std::remove_cvref_t<decltype(std::declval<callee_t<A>>().lift(std::declval<const V&>()))>;

template <class A, class V>
concept HasSteps = requires(callee_t<A> a, lifted_t<A, V> state) {
    a.merge(std::move(state), std::move(state));
    a.finish(std::move(state));
};

/// The left operand is moved in where `F` allows it, so that it can be extended in place.
template <class F, class V>
using left_operand_t = std::conditional_t<std::is_invocable_v<callee_t<F>, V, const V&>, V&&, V&>;

enum class Form : std::uint8_t { none, binary, list, aggregator };

/// How `F` combines values of `V`: what it merges (`State`), and what a merge returns (`Merged`).
template <class F, class V>
struct Signature {
    static constexpr Form form = Form::none;
};

template <Form F, class S, class M>
struct FormTypes {
    static constexpr Form form = F;
    using State = S;
    using Merged = std::remove_cvref_t<M>;
};

template <class F, class V>
concept TakesTwo = !HasSteps<F, V> && std::is_invocable_v<callee_t<F>, left_operand_t<F, V>, const V&>;

template <class F, class V>
concept TakesList =
    !HasSteps<F, V> && !TakesTwo<F, V> && std::is_invocable_v<callee_t<F>, std::span<const V>>;

template <class F, class V>
    requires HasSteps<F, V>
struct Signature<F, V> : FormTypes<Form::aggregator, lifted_t<F, V>,
                                   decltype(std::declval<callee_t<F>>().merge(
                                       std::declval<lifted_t<F, V>>(), std::declval<lifted_t<F, V>>()))> {};

template <class F, class V>
    requires TakesTwo<F, V>
struct Signature<F, V>
    : FormTypes<Form::binary, V, std::invoke_result_t<callee_t<F>, left_operand_t<F, V>, const V&>> {};

template <class F, class V>
    requires TakesList<F, V>
struct Signature<F, V> : FormTypes<Form::list, V, std::invoke_result_t<callee_t<F>, std::span<const V>>> {};

/// `Merged` is `State`, but for another name of the same integers, as `long long` is for a 64-bit `long`.
template <class State, class Merged>
inline constexpr bool is_respelled = std::same_as<State, Merged>;
template <std::integral State, std::integral Merged>
inline constexpr bool is_respelled<State, Merged> = std::same_as<State, Merged>
    || (sizeof(State) >= sizeof(int) && sizeof(State) == sizeof(Merged)
        && std::is_signed_v<State> == std::is_signed_v<Merged>);
template <template <class...> class Holder, class... State, class... Merged>
    requires(Tuple<Holder<State...>> || Optional<Holder<State...>>) && (sizeof...(State) == sizeof...(Merged))
inline constexpr bool is_respelled<Holder<State...>, Holder<Merged...>> = (is_respelled<State, Merged>
                                                                           && ...);

template <class From, class To>
concept PromotesTo = std::integral<From> && std::same_as<decltype(+From{}), To>;

template <class S>
concept KeepsState =
    is_respelled<typename S::State, typename S::Merged> || PromotesTo<typename S::State, typename S::Merged>;

/// Whether the implicit conversion of a `From` to a `To` cuts a number short.
template <class From, class To>
consteval bool narrows() {
    if constexpr (std::same_as<From, To> || !std::convertible_to<From, To>) {
        return false;
    } else if constexpr (Number<From> && Integer<To>) {
        return Floating<From> || sizeof(To) < sizeof(From);
    } else if constexpr (Optional<From> && Optional<To>) {
        return narrows<element_t<From>, element_t<To>>();
    } else if constexpr (Optional<To>) {
        return narrows<From, element_t<To>>();
    } else if constexpr (Tuple<From> && Tuple<To>) {
        return field_count<From> == field_count<To> && []<std::size_t... I>(std::index_sequence<I...>) {
            return (narrows<field_t<I, From>, field_t<I, To>>() || ...);
        }(std::make_index_sequence < field_count<From> == field_count<To> ? field_count<To> : 0 > {});
    } else {
        return false;
    }
}

/// Whether a function's parameters, but for the first `Skipped`, would narrow a `V`.
template <class V, std::size_t Skipped = 0, class Result, class... Parameter>
consteval bool narrows_in(Result (* /*function*/)(Parameter...)) {
    std::size_t place = 0;
    return ((place++ >= Skipped && narrows<V, std::remove_cvref_t<Parameter>>()) || ...);
}
template <class V, std::size_t Skipped = 0, class Result, class Class, class... Parameter>
consteval bool narrows_in(Result (Class::* /*function*/)(Parameter...)) {
    return narrows_in<V, Skipped>(static_cast<Result (*)(Parameter...)>(nullptr));
}
template <class V, std::size_t Skipped = 0, class Result, class Class, class... Parameter>
consteval bool narrows_in(Result (Class::* /*function*/)(Parameter...) const) {
    return narrows_in<V, Skipped>(static_cast<Result (*)(Parameter...)>(nullptr));
}

/// Templates take what they are given as it is, and so do not match here.
template <class F, class V>
concept NarrowsValues = (HasSteps<F, V> && (requires { requires detail::narrows_in<V>(decltype(&F::lift){}); }
                                             || requires { requires detail::narrows_in<V, 1>(decltype(&F::add){}); }))
    || requires { requires !std::is_class_v<F> && detail::narrows_in<V>(F{}); }
    || (!HasSteps<F, V> && requires { requires detail::narrows_in<V>(decltype(&F::operator()){}); });

template <class F, class V>
concept NarrowsState =
    HasSteps<F, V> && requires { requires detail::narrows_in<lifted_t<F, V>>(decltype(&F::merge){}); };

template <class F, class V>
concept Closed = KeepsState<Signature<F, V>> && !NarrowsValues<F, V> && !NarrowsState<F, V>;

/// A state that starts from `State{}` and has an answer for no values at all, as a count has and a maximum
/// has not.
template <class State>
concept AnswersForNone = State::answers_for_none;

/// `state.absorb(std::move(later))`, where an empty optional stands for no values.
template <class State>
[[gnu::always_inline]] constexpr void absorb_into(State& state, State& later) {
    if constexpr (!Optional<State>) {
        state.absorb(std::move(later));
    } else if (!state) {
        state = std::move(later);
    } else if (later) {
        state->absorb(std::move(*later));
    }
}

/// `state.result()`. An optional state gives an optional answer, unless what it holds `AnswersForNone`.
template <class State>
[[gnu::always_inline]] constexpr auto answer_of(State& state) {
    if constexpr (!Optional<State>) {
        return state.result();
    } else if constexpr (AnswersForNone<element_t<State>>) {
        return (state ? *state : state.emplace()).result();
    } else {
        std::optional<decltype(state->result())> answer;
        if (state) {
            answer = state->result();
        }
        return answer;
    }
}

} // namespace detail

/// A combiner in three steps, of which only the middle one must keep its type:
///
///     lift(V) -> State    merge(State, State) -> State    finish(State) -> Result
///
/// Its law, for any states `a`, `b` and `c` that `lift` and `merge` can make, is checked on samples:
///
///     finish(merge(merge(a, b), c)) == finish(merge(a, merge(b, c)))    associativity
///
/// It may also have `void add(State&, V)` and `void absorb(State&, State&&)`, which do in place what
/// `merge(state, lift(v))` and `merge(state, other)` do. Every built-in combiner is a model.
template <class A, class V>
concept Aggregator = detail::HasSteps<detail::unwrapped_t<A>, V> && detail::Closed<detail::unwrapped_t<A>, V>;

/// Whether `F` has the types of a combiner of `V`: `(V, V) -> V`, `(std::span<const V>) -> V`, or an
/// `Aggregator`. A small integer may come back promoted to `int`; narrowing it again is then checked.
template <class F, class V>
inline constexpr bool is_combiner_v = detail::Closed<detail::unwrapped_t<F>, std::remove_cvref_t<V>>;

} // namespace mapfold
