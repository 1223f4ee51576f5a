// Turns a verdict into the one compile error, or into a line of --explain.
#pragma once

#include <mapfold/laws/fold.hpp>
#include <mapfold/laws/verdict.hpp>

namespace mapfold {

// An error prints template arguments, and so can show text that was computed. These two stand outside
// `detail` only to keep that error short.

/// A piece of a refusal's text.
template <std::size_t Size>
struct Why {
    /// The piece, with a 0 after it.
    char text[Size + 1]{};

    /// `piece` has `Size` characters.
    constexpr explicit Why(std::string_view piece) {
        piece.copy(text, Size);
        text[Size] = '\0'; // unless this is written out, clang prints the characters as numbers
    }
};

/// The condition that a refused combiner fails.
template <Why... pieces>
struct Refusal {
    /// Never true; asserting it prints the `pieces`.
    static constexpr bool lifted = false;
};

namespace detail {
namespace laws {

// clang cuts longer strings short.
#ifdef __clang__
inline constexpr std::size_t piece_size = 35;
#else
inline constexpr std::size_t piece_size = std::string_view::npos;
#endif

/// As much of the start of `text` as is shown whole. It ends with a clause, or else between words.
constexpr std::string_view first_piece(std::string_view text) {
    if (text.size() <= piece_size) {
        return text;
    }
    std::size_t end = piece_size;
    for (std::size_t at = 1; at <= piece_size; ++at) {
        if (text[at] == ' ') {
            end = at;
            if (text[at - 1] == ':' || text[at - 1] == ';' || text.substr(at).starts_with(" but ")) {
                break;
            }
        }
    }
    return text.substr(0, end);
}

template <const Verdict& report, std::size_t At = 0, Why... pieces>
constexpr auto refusal() {
    constexpr std::string_view rest = report.message().substr(At);
    if constexpr (rest.empty()) {
        return Refusal<pieces...>{};
    } else {
        constexpr std::string_view piece = first_piece(rest.substr(rest[0] == ' ' ? 1 : 0));
        return refusal<report, At + (rest[0] == ' ' ? 1 : 0) + piece.size(), pieces...,
                       Why<piece.size()>(piece)>();
    }
}

/// A function that could have been evaluated on samples if it were `constexpr`, or that cannot be
/// `constexpr`.
template <auto f, class V>
concept UnevaluatedFunction =
    std::is_pointer_v<unwrapped_t<decltype(f)>> && needs_trial<f> && !wrapping_t<decltype(f)>::deferred
    && !verdict<f, V>.at_compile_time && (!__is_literal_type(V) || Search<f, V>::has_samples());

template <auto f, class V>
concept Foldable = is_combiner_v<decltype(f), V> && (is_built_in<f> || KeepsData<f, V>);

template <auto f, class V>
concept Admitted =
    Foldable<f, V> && (is_built_in<f> || (Lawful<f, V> && SamplesFit<f, V> && !UnevaluatedFunction<f, V>));

/// True if `f` is refused as a combiner of `V`.
template <auto f, class V>
struct Objection : std::bool_constant<!Admitted<f, V>> {
    /// The error. The result is deduced so that it comes at once, with the user's line in its trace.
    static constexpr auto report() {
        constexpr Law broken = verdict<f, V>.broken;
        using Reason = decltype(refusal<verdict<f, V>>());
        if constexpr (broken == Law::closure && StatesNeeds<unwrapped_t<decltype(f)>>) {
            static_assert(Reason::lifted, "mapfold: this combiner does not take values of this type");
        } else if constexpr (broken == Law::closure) {
            static_assert(Reason::lifted,
                          "mapfold: a combiner must take the values' type and return that same type");
        } else if constexpr (broken == Law::associativity) {
            static_assert(Reason::lifted,
                          "mapfold: this combiner is not associative; if the values shown never occur, use "
                          "sampled_on<f, samples>");
        } else if constexpr (broken == Law::commutativity) {
            static_assert(Reason::lifted,
                          "mapfold: this combiner is not commutative; if the values shown never occur, use "
                          "sampled_on<f, samples>");
        } else if constexpr (broken == Law::identity) {
            static_assert(Reason::lifted,
                          "mapfold: this combiner breaks identity; if the value shown never occurs, use "
                          "sampled_on<f, samples>");
        } else if constexpr (constexpr bool keeps_data = KeepsData<f, V>; !keeps_data) {
            static_assert(keeps_data,
                          "mapfold: an aggregator's state and result must be numbers, strings, or tuples, "
                          "containers or structs of those");
        } else if constexpr (constexpr bool samples_fit = SamplesFit<f, V>; !samples_fit) {
            static_assert(
                samples_fit,
                "mapfold: in sampled_on<f, samples>, samples() must return a range of the values' type");
        } else {
            constexpr bool evaluated = !UnevaluatedFunction<f, V>;
            static_assert(
                evaluated,
                "mapfold: this combiner cannot run while compiling; add constexpr to it, or wrap it in "
                "checked_at_run_time<f>");
        }
    }
};

/// A combiner that is made of others specialises this, to name the one at fault.
template <auto f, class V>
struct FirstObjection : Objection<f, V> {};

} // namespace laws

/// How the laws of `f` were checked, for --explain.
template <auto f, class V>
[[gnu::cold]] std::string how_checked() {
    if constexpr (is_built_in<f>) {
        return std::string(unwrapped_t<decltype(f)>::name) + ": built in, and exact in any order";
    } else if constexpr (is_assumed<f>) {
        return "assumed lawful: only its types are checked";
    } else if constexpr (verdict<f, V>.at_compile_time) {
        return "checked while compiling on " + std::to_string(verdict<f, V>.rows) + " rows of "
            + (laws::has_own_samples<f> ? "its own" : "general")
            + " samples, then at run time on real values";
    } else {
        return "checked at run time only, on real values";
    }
}

} // namespace detail
} // namespace mapfold
