#pragma once

#include <mapfold/formats/cells.hpp>
#include <mapfold/text/line_ends.hpp>

namespace mapfold::detail {

/// What parts the cells of a file. 0 is no character.
struct CsvDialect {
    char separator = 0;
    char quote = '"';
    char escape = 0;
    char comment = 0;
    /// A space after a separator belongs to it, as in `a, b, c`.
    bool is_spaced = false;

    [[nodiscard]] constexpr bool is_syntax(char c) const {
        return is_line_break(c) || (c != 0 && (c == separator || c == quote || c == escape || c == comment));
    }

    /// Many programs write tabs and bars with no quoting at all.
    [[nodiscard]] constexpr bool often_lacks_quoting() const { return separator == '\t' || separator == '|'; }
};

/// What a job says of its files, beyond their columns. With no separator, each file's own is found.
struct CsvOptions {
    CsvDialect dialect{};
    bool is_quote_stated = false;
    bool is_ragged = false;
};

} // namespace mapfold::detail
