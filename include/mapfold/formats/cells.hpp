// What sources with typed columns share: how a cell becomes a value, and the options that bear on it.
#pragma once

#include <mapfold/sources/source.hpp>
#include <mapfold/text/number_batch.hpp>
#include <mapfold/text/parse.hpp>

namespace mapfold::detail {

inline constexpr std::string_view allows_missing = "; a std::optional allows a missing value";

/// A cell without its quotes and escapes.
struct Cell {
    std::string_view text;
    /// It is not there at all, which empty text in quotes is.
    bool is_null = false;
};

/// Copies `text` to `to` without its escapes, such as the first of two quotes. `find_escape(rest)` gives the
/// place of the next, or `npos`. The byte after one is kept, whatever it is.
[[gnu::always_inline]] inline std::string_view copy_unescaped(std::string_view text, char* to,
                                                              auto find_escape) {
    char* end = to;
    for (std::size_t at = 0; (at = find_escape(text)) != text.npos; text.remove_prefix(at + 2)) {
        end += text.copy(end, at);
        *end++ = text[at + 1];
    }
    return {to, end + text.copy(end, text.size())};
}

/// What the code that does not know a job's types needs to know of one of its columns.
struct ColumnSpec {
    enum class Kind : std::uint8_t { numeral, typed, text, whole_row };

    /// If it has no name, it is known by its `number`, counted from 1.
    std::string_view name;
    std::size_t number = 0;
    Kind kind = Kind::text;
    bool is_optional = false;
    /// Whether a cell can be read, given the decimal mark.
    bool (*accepts)(std::string_view text, char point) = nullptr;
    NumberKind number_kind{};

    /// It is a bad record if this column is empty.
    [[nodiscard]] constexpr bool needs_value() const { return !is_optional && kind <= Kind::typed; }

    [[nodiscard]] std::string label() const {
        return number != 0 ? concat({"column ", std::to_string(number)})
                           : concat({"column \"", printable(name), "\""});
    }

    /// Adds what to write, where the cell's `text` shows that.
    [[noreturn]] void refuse(std::string_view cause, std::string_view text) const {
        std::string_view hint;
        if (means_nothing(text) && !is_optional) {
            hint = allows_missing;
        } else if (text.starts_with('"')) {
            hint = "; quotes are removed only by csv, as in csv<At<1, T>>";
        } else if (number_kind.form != NumberKind::Form::none
                   && (text.find_first_of("$%(") != text.npos || text.ends_with('-'))) {
            hint = "; a type of your own can strip the sign, and call parse on the rest";
        }
        throw BadRecord(
            concat({label(), ": ", hint.empty() ? cause : cause.substr(0, cause.rfind("; ")), hint}));
    }
};

[[noreturn]] inline void refuse_count(std::size_t found, std::size_t expected, std::string_view remark) {
    throw BadRecord(concat({"found ", std::to_string(found), found == 1 ? " column" : " columns",
                            ", expected ", std::to_string(expected), remark}));
}

/// A job's own spellings of an empty cell.
class MissingMarkers {
public:
    constexpr void add(std::string_view marker) {
        if (count_ == markers_.size()) {
            throw Error("a source takes at most 16 spellings of a missing value");
        }
        markers_[count_++] = trim(marker);
    }

    [[nodiscard]] constexpr bool empty() const { return count_ == 0; }

    [[nodiscard]] constexpr bool has(std::string_view text) const {
        bool found = false;
        const std::string_view word = trim(text);
        for (const std::string_view marker : std::span(markers_).first(count_)) {
            // The first bytes seldom agree, which saves a call.
            found = found || ((word.empty() || marker.starts_with(word[0])) && word == marker);
        }
        return found;
    }

    /// Empties the `cell` if it is one of them, or throws if its `column` needs a value. Plain text stays.
    constexpr void apply(const ColumnSpec& column, Cell& cell) const {
        if (column.is_optional && has(cell.text)) {
            cell = {cell.text.substr(0, 0), true};
        } else if (column.needs_value() && has(cell.text)) {
            column.refuse(concat({"\"", printable(cell.text), "\" stands for an empty cell"}), "");
        }
    }

private:
    std::array<std::string_view, 16> markers_{};
    std::size_t count_ = 0;
};

struct CellRules {
    /// The stated decimal mark, or 0.
    char point = 0;
    MissingMarkers missing{};
};

/// Gives a source the options that `csv` and `columns` share.
template <class Derived>
struct CellOptions : HeaderSkipping<Derived> {
    CellRules cells;

    /// The same source for files that write one and a half as `1.5`, and so a thousand as `1,000`.
    [[nodiscard]] constexpr Derived decimal_point() const {
        return changed([](Derived& changing) { changing.cells.point = '.'; });
    }

    /// The same source for files that write one and a half as `1,5`, and so a thousand as `1.000`.
    [[nodiscard]] constexpr Derived decimal_comma() const {
        return changed([](Derived& changing) { changing.cells.point = ','; });
    }

    /// The same source with more spellings of an empty cell, as in `.missing("?", "-999")`. They hold in
    /// optional text too, and must outlive the job.
    [[nodiscard]] constexpr Derived
    missing(const std::convertible_to<std::string_view> auto&... markers) const {
        return changed([&](Derived& changing) { (changing.cells.missing.add(markers), ...); });
    }

protected:
    [[nodiscard]] constexpr Derived changed(auto change) const {
        Derived source = static_cast<const Derived&>(*this);
        change(source);
        return source;
    }
};

template <class T>
concept OptionalText = Optional<T> && Text<element_t<T>>;

/// Reads one cell. An error names the `column`.
template <class T, bool Padded>
[[gnu::always_inline]] constexpr parsed_t<T> parse_cell(Cell cell, NumberStyle& style,
                                                        const ColumnSpec& column) {
    if constexpr (OptionalText<T>) {
        // Not `?:`, out of which g++ 12 cannot move a short string while compiling.
        if (cell.is_null) {
            return T();
        }
        return T(std::in_place, cell.text);
    } else {
        try {
            return parse_in<T, Padded>(&style, cell.text);
        } catch (const BadRecord& cause) {
            column.refuse(cause.what(), cell.text);
        }
    }
}

/// A type of the user's may throw anything at a line that turns out not to be a row.
template <class T>
bool accepts_cell(std::string_view text, char point) try {
    NumberStyle style(point);
    static_cast<void>(parse_in<T, false>(&style, text));
    return true;
} catch (const std::exception&) {
    return false;
}

} // namespace mapfold::detail
