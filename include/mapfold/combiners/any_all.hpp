#pragma once

#include <mapfold/combiners/built_in.hpp>

namespace mapfold {
namespace detail {

/// One value that is `Deciding` settles the answer.
template <bool Deciding>
struct Vote {
    bool decided = false;

    constexpr void add(auto value) { decided |= static_cast<bool>(value) == Deciding; }
    constexpr void absorb(Vote other) { decided |= other.decided; }
    [[nodiscard]] constexpr bool result() const { return decided == Deciding; }
};

template <bool Deciding>
struct VoteRule {
    static constexpr std::string_view name = Deciding ? "Any" : "All";
    static constexpr std::string_view needs = "Any and All need bools; emit the condition as the value";
    template <std::integral V>
    using State = Vote<Deciding>;
};

} // namespace detail

/// Whether some value is true, or is an integer other than 0.
inline constexpr detail::BuiltIn<detail::VoteRule<true>> Any{};

/// Whether every value is true, or is an integer other than 0.
inline constexpr detail::BuiltIn<detail::VoteRule<false>> All{};

} // namespace mapfold
