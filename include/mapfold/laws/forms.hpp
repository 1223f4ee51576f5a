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

template <class From, class To>
concept PromotesTo = std::integral<From> && std::same_as<decltype(+From{}), To>;

template <class S>
concept KeepsState =
    std::same_as<typename S::State, typename S::Merged> || PromotesTo<typename S::State, typename S::Merged>;

/// Converts only to the integers that would cut a `V` short.
template <class V>
struct TooWide {
    template <Integer T>
        requires(Floating<V> || sizeof(T) < sizeof(V))
    operator T() const;
};

/// A parameter of `F` would narrow a `V` in silence. Templates take the `V` as it is, and are not probed.
template <class F, class V>
concept NarrowsValues = Number<V>
    && ((
            requires { &F::lift; } && requires(callee_t<F> f) { f.lift(TooWide<V>{}); })
        || ((std::is_pointer_v<F> || requires { &F::operator(); })
            && (std::is_invocable_v<callee_t<F>, TooWide<V>, V>
                || std::is_invocable_v<callee_t<F>, V, TooWide<V>>)));

template <class F, class V>
concept Closed = KeepsState<Signature<F, V>> && !NarrowsValues<F, V>;

} // namespace detail

/// A combiner in three steps, of which only the middle one must keep its type:
///
///     lift(V) -> State    merge(State, State) -> State    finish(State) -> Result
///
/// Its laws, for any states `a`, `b` and `c` that `lift` and `merge` can make, are checked on samples:
///
///     finish(merge(merge(a, b), c)) == finish(merge(a, merge(b, c)))    associativity
///     finish(merge(a, b))           == finish(merge(b, a))              commutativity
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
