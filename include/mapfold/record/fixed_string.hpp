#pragma once

#include <cstddef>
#include <string_view>

namespace mapfold {

/// A string literal as a template argument, as in `Column<"name", int>`.
template <std::size_t N>
struct FixedString {
    char chars[N]{};

    constexpr FixedString(const char (&text)[N]) {
        for (std::size_t i = 0; i < N; ++i) {
            chars[i] = text[i];
        }
    }

    [[nodiscard]] constexpr std::string_view view() const { return {chars, N - 1}; }
};

} // namespace mapfold
