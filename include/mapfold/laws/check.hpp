// Turns a verdict into the one compile error, or into a line of --explain.
#pragma once

#include <mapfold/laws/fold.hpp>
#include <mapfold/laws/verdict.hpp>
#include <mapfold/text/printable.hpp>

namespace mapfold {

// An error prints template arguments, and so can show text that was computed. These two stand outside
// `detail` only to keep that error short.

/// A piece of a diagnostic's text.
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
struct Diagnosis {
    /// Never true; asserting it prints the `pieces`.
    static constexpr bool sound = false;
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
constexpr auto diagnosis() {
    constexpr std::string_view rest = report.message().substr(At);
    if constexpr (rest.empty()) {
        return Diagnosis<pieces...>{};
    } else {
        constexpr std::size_t space = rest[0] == ' ' ? 1 : 0;
        constexpr std::string_view piece = first_piece(rest.substr(space));
        return diagnosis<report, At + space + piece.size(), pieces..., Why<piece.size()>(piece)>();
    }
}

/// True if `f` is refused as a combiner of `V`.
template <auto f, class V>
struct CombinerDiagnostic : std::bool_constant<verdict<f, V>.mistake != CombinerMistake::none> {
    /// The error. The result is deduced so that it comes at once, with the user's line in its trace.
    static constexpr auto report() {
        using enum CombinerMistake;
        constexpr CombinerMistake mistake = verdict<f, V>.mistake;
        constexpr Law broken = verdict<f, V>.broken;
        using Reason = decltype(diagnosis<verdict<f, V>>());
        static_assert(mistake != not_data,
                      "mapfold: an aggregator's state and result must be numbers, strings, or tuples, "
                      "containers or structs of those");
        static_assert(
            mistake != unfit_samples,
            "mapfold: in sampled_on<f, samples>, samples() must return a range of the values' type, "
            "or samples must be a std::array of it");
        static_assert(mistake != not_constexpr,
                      "mapfold: this combiner cannot run while compiling; add constexpr to it, or wrap it in "
                      "checked_at_run_time<f>");
        if constexpr (mistake == unfit_values) {
            static_assert(Reason::sound, "mapfold: this combiner does not take values of this type");
        } else if constexpr (mistake == not_closed) {
            static_assert(Reason::sound,
                          "mapfold: a combiner must take the values' type and return that same type");
        } else if constexpr (broken == Law::associativity) {
            static_assert(Reason::sound,
                          "mapfold: this combiner is not associative; if the values shown never occur, use "
                          "sampled_on<f, samples>");
        } else if constexpr (broken == Law::commutativity) {
            static_assert(Reason::sound, "mapfold: this combiner says that it is commutative, but is not");
        } else if constexpr (broken == Law::identity) {
            static_assert(Reason::sound,
                          "mapfold: this combiner breaks identity; if the value shown never occurs, use "
                          "sampled_on<f, samples>");
        }
    }
};

} // namespace laws

/// How the laws of `f` were checked, for --explain.
template <auto f, class V>
std::string how_checked() {
    if constexpr (is_built_in<f>) {
        return concat({unwrapped_t<decltype(f)>::name, ": built in, and ",
                       is_commutative<f> ? "exact in any order" : "folded in input order"});
    } else if constexpr (is_assumed<f>) {
        return "assumed lawful: only its types are checked";
    } else if constexpr (verdict<f, V>.at_compile_time) {
        return concat({"checked while compiling on ", std::to_string(verdict<f, V>.rows), " rows of ",
                       laws::has_own_samples<f> ? "its own" : "general",
                       " samples, then at run time on real values"});
    } else {
        return "checked at run time only, on real values";
    }
}

} // namespace detail
} // namespace mapfold
