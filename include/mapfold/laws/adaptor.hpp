// Combiners that are made of others. One is lawful exactly if its parts are, so each part is checked alone,
// as its own wrappers ask.
#pragma once

#include <mapfold/laws/accumulator.hpp>
#include <mapfold/laws/trial.hpp>

namespace mapfold {

/// The base of an aggregator that hands values on to the combiners `parts`. The derived class adds:
///
///     inputs(V) -> std::tuple<std::optional<W>...>    what each part is given for a value, if anything
///     lift(V) -> State                                an `Accumulator`, or a struct with the same members
///
/// and for speed `add(State&, V)`. Its own steps are taken on trust. The models: `On`, `If` and `Each`.
template <auto... parts>
struct Adaptor {
    /// For `--explain`.
    static constexpr std::string_view name = "an adaptor";
    /// For the error, when it does not take the values.
    static constexpr std::string_view needs = "an adaptor needs an inputs and a lift that take the values";
    /// Made of built-in combiners alone.
    static constexpr bool built_in = (detail::is_built_in<parts> && ...);

    /// Joins two states in place.
    template <class State>
    static constexpr void absorb(State& state, std::type_identity_t<State>&& later) {
        state.absorb(std::move(later));
    }

    /// Joins two states.
    template <class State>
    static constexpr State merge(State state, State later) {
        state.absorb(std::move(later));
        return state;
    }

    /// The state's `result()`.
    template <class Given>
    static constexpr auto finish(Given&& given) {
        auto state = std::forward<Given>(given);
        return state.result();
    }
};

namespace detail {
namespace laws {

template <class F, class V>
concept HasInputs = requires(const V& value) { F::inputs(value); };

template <auto... part>
struct Parts {
    static constexpr bool any_assumed = (is_assumed<part> || ...);
    static constexpr bool any_needs_trial = (needs_trial<part> || ...);

    /// That of the first part that is refused, if any.
    template <class... Input>
    static consteval Verdict judge(const std::tuple<std::optional<Input>...>* /*inputs*/) {
        Verdict whole{.at_compile_time = true};
        std::size_t number = 0;
        for (Verdict one : {verdict<part, Input>...}) {
            ++number;
            if (one.mistake != CombinerMistake::none) {
                if (Message text; sizeof...(part) > 1 && !one.message().empty()) {
                    (text << "field ").show(number);
                    one.text = text << ": " << one.message();
                }
                return one;
            }
            whole.at_compile_time = whole.at_compile_time && one.at_compile_time;
            whole.rows += one.rows;
        }
        return whole;
    }

    template <class F, class V>
    static void try_on(std::span<const V> values) {
        [values]<std::size_t... I>(std::index_sequence<I...>) {
            (try_part<F, I, part>(values), ...);
        }(std::make_index_sequence<sizeof...(part)>{});
    }

private:
    template <class F, std::size_t I, auto combiner, class V>
    static void try_part([[maybe_unused]] std::span<const V> values) {
        if constexpr (needs_trial<combiner>) {
            using Input = element_t<std::tuple_element_t<I, decltype(F::inputs(values[0]))>>;
            std::array<Input, most_tried> column{};
            std::size_t count = 0;
            for (const V& value : values) {
                try {
                    if (auto input = std::get<I>(F::inputs(value)); input && count < column.size()) {
                        column[count++] = std::move(*input);
                    }
                } catch (...) {
                    continue; // The run meets the same error, and reports it with its record.
                }
            }
            try_on_values<combiner, Input>(std::span<const Input>(column.data(), count));
        }
    }
};

template <auto... part>
Parts<part...> parts_of(const Adaptor<part...>&);

template <class F>
using parts_t = decltype(laws::parts_of(std::declval<F>()));

template <class F>
concept Adapting = requires { typename parts_t<F>; };

template <auto f, class V>
consteval Verdict judge_adaptor() {
    using F = decltype(f);
    if constexpr (HasInputs<F, V>) {
        using Inputs = decltype(F::inputs(std::declval<const V&>()));
        constexpr Verdict parts = parts_t<F>::judge(static_cast<const Inputs*>(nullptr));
        if constexpr (parts.mistake != CombinerMistake::none) {
            return parts;
        } else {
            return Foldable<f, V> ? parts : judge_types<f, V>();
        }
    } else {
        return unfit_values<F, V>();
    }
}

template <Adapting auto f, class V>
class Trial<f, V> {
public:
    static void run(std::span<const V> values) {
        using F = decltype(f);
        if constexpr (requires { F::try_on(values); }) {
            F::try_on(values);
        } else {
            parts_t<F>::template try_on<F>(values);
        }
    }
};

} // namespace laws

template <laws::Adapting auto f>
inline constexpr bool is_assumed<f> = laws::parts_t<decltype(f)>::any_assumed;

template <laws::Adapting auto f>
inline constexpr bool needs_trial<f> = laws::parts_t<decltype(f)>::any_needs_trial;

} // namespace detail

/// An adaptor's is that of its parts.
template <detail::laws::Adapting auto f, class V>
inline constexpr detail::laws::Verdict verdict<f, V> = detail::laws::judge_adaptor<f, V>();

} // namespace mapfold
