// Any combiner, in any form, as an object that takes values. Adaptors keep these as their states.
#pragma once

#include <mapfold/laws/fold.hpp>
#include <mapfold/laws/verdict.hpp>

namespace mapfold {

/// What `c` has made of one or more values of type `V`. It is `Data`, and owns its bytes.
template <auto c, class V>
    requires detail::laws::Foldable<c, V>
struct Accumulator {
    /// The combiner's own state.
    typename detail::Fold<V, c>::State state;

    /// Whether `Accumulator{}` stands for no values.
    static constexpr bool answers_for_none = detail::AnswersForNone<decltype(state)>
        || (detail::is_built_in<c> && detail::Optional<decltype(state)>);

    /// Starts from the first value.
    [[gnu::always_inline]] static constexpr Accumulator of(const V& value) {
        return {detail::Fold<V, c>::lift(value)};
    }
    /// Takes the next value.
    [[gnu::always_inline]] constexpr void add(const V& value) { detail::Fold<V, c>::add(state, value); }
    /// Takes the values that `later` has taken.
    constexpr void absorb(Accumulator&& later) { detail::Fold<V, c>::merge(state, std::move(later.state)); }
    /// The combiner's answer. It uses up the state.
    constexpr auto result() { return detail::Fold<V, c>::finish(std::move(state)); }
};

/// The same, but it starts with no values. Its result is a `std::optional`, unless `c` has an answer for
/// none, as `Count` has.
template <auto c, class V>
    requires detail::laws::Foldable<c, V>
struct OptionalAccumulator {
    /// `OptionalAccumulator{}` stands for no values.
    static constexpr bool answers_for_none = true;

    /// What was taken so far.
    std::conditional_t<Accumulator<c, V>::answers_for_none, Accumulator<c, V>,
                       std::optional<Accumulator<c, V>>>
        taken{};

    /// Takes the next value.
    [[gnu::always_inline]] constexpr void add(const V& value) {
        if constexpr (!detail::Optional<decltype(taken)>) {
            taken.add(value);
        } else if (taken) {
            taken->add(value);
        } else {
            taken = Accumulator<c, V>::of(value);
        }
    }

    /// Takes the values that `later` has taken.
    constexpr void absorb(OptionalAccumulator&& later) { detail::absorb_into(taken, later.taken); }

    /// The combiner's answer. It uses up the state.
    constexpr auto result() { return detail::answer_of(taken); }
};

} // namespace mapfold
