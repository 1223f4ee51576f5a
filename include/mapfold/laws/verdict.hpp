// What the compiler found out about a combiner, as a value that can be asked without an error.
#pragma once

#include <mapfold/laws/search.hpp>

namespace mapfold {
namespace detail::laws {

/// The type of `verdict`.
struct Verdict {
    Law broken = Law::none;
    /// False if the laws are left to the trial on real values, or assumed.
    bool at_compile_time = false;
    /// How many rows of samples the combiner was evaluated on.
    std::size_t rows = 0;
    Message text{};

    /// The counterexample and what to write instead; empty if no law is broken.
    [[nodiscard]] constexpr std::string_view message() const { return text.view(); }
};

template <class F>
concept StatesNeeds = requires { std::string_view(F::needs); };

template <class F, class V>
constexpr Message describe_types() {
    using Types = Signature<F, V>;
    Message out;
    const auto name = [&out](std::string_view type) { out.briefly([&] { out << type; }); };
    if constexpr (StatesNeeds<F>) {
        out << F::needs << "; the values are ";
        name(type_name<V>());
    } else if constexpr (Types::form == Form::none) {
        out << "not a combiner: write (V, V) -> V, (std::span<const V>) -> V, or an object with lift, merge "
            << "and finish, where V is ";
        name(type_name<V>());
    } else if constexpr (!KeepsState<Types>) {
        out << "not closed: " << (Types::form == Form::aggregator ? "merge" : "f") << " takes ";
        name(type_name<typename Types::State>());
        out << " but returns ";
        name(type_name<typename Types::Merged>());
        out << "; to change the type use an aggregator's lift and finish, as combine<Mean> does";
    } else {
        out << "not closed: a parameter would narrow the values; declare it " << type_name<V>();
    }
    return out;
}

template <auto f, class V>
concept KeepsData = Data<V> && Data<typename Steps<f, V>::State>
    && Data<decltype(Steps<f, V>::finish(std::declval<typename Steps<f, V>::State>()))>;

template <auto f, class V>
concept SamplesFit = !has_own_samples<f>
    || requires(decltype(wrapping_t<decltype(f)>::samples()) pool) { static_cast<V>(*std::begin(pool)); };

template <auto f, class V>
consteval Verdict judge() {
    if constexpr (!is_combiner_v<decltype(f), V>) {
        return {Law::closure, true, 0, describe_types<unwrapped_t<decltype(f)>, V>()};
    } else if constexpr (!needs_trial<f> || wrapping_t<decltype(f)>::deferred) {
        return {Law::none, is_built_in<f>};
    } else if constexpr (!KeepsData<f, V> || !SamplesFit<f, V>) {
        return {};
    } else if constexpr (constexpr Finding found = Search<f, V>::run(); found.broken.law == Law::none) {
        return {Law::none, found.rows_evaluated != 0, found.rows_evaluated};
    } else {
        return {found.broken.law, true, found.rows_evaluated, Search<f, V>::describe(found)};
    }
}

} // namespace detail::laws

/// The report on `f` as a combiner of `V`: `.broken`, `.at_compile_time` and `.message()`. It is never an
/// error, so long as the body of `f` compiles for `V`.
template <auto f, class V>
inline constexpr detail::laws::Verdict verdict = detail::laws::judge<f, V>();

/// No law was found broken while compiling. That is evidence from samples, and not a proof.
template <auto f, class V>
concept Lawful = verdict<f, V>.broken == Law::none;

} // namespace mapfold
