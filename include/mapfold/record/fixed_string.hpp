#pragma once

#include <cstddef>
#include <string_view>

namespace mapfold {

/// A string literal as a template argument, as in `Column<"name", int>`.
template <std::size_t N>
struct FixedString {
    /// The text and its closing 0.
    char chars[N]{};

    /// Implicit, so that a literal can be the argument.
    constexpr FixedString(const char (&text)[N]) {
        for (std::size_t i = 0; i < N; ++i) {
            chars[i] = text[i];
        }
    }

    /// The text.
    [[nodiscard]] constexpr std::string_view view() const { return {chars, N - 1}; }
};

} // namespace mapfold
