#pragma once

#include <mapfold/formats/csv/reader.hpp>

namespace mapfold {
namespace detail {

template <class Types>
inline constexpr bool all_parsable = false;
template <class... T>
inline constexpr bool all_parsable<std::tuple<T...>> = (Parsable<T> && ...);

} // namespace detail

/// The type of `csv<C...>`. Each modifier returns the same source, for files that differ in one way.
template <class... C>
class Csv : public detail::CellOptions<Csv<C...>> {
public:
    /// The columns' names and types.
    using named = detail::NamedColumns<C...>;
    static_assert(
        detail::all_parsable<typename named::types>,
        "mapfold: a csv column must be a number, bool, enum, string, date or time, or an optional of "
        "those; give a type of your own a static parse(std::string_view)");
    static_assert(!(detail::HanaStruct<C> || ...) || detail::members_hold_values<typename named::types>,
                  "mapfold: a member's parse must return something that the member can hold; list the "
                  "columns with Column<\"name\", T> instead");

    using record = typename named::record;
    using Reader = detail::TableReader<named, detail::CsvRows>;
    static constexpr std::string_view name = "csv";
    /// Its text comes from single cells.
    static constexpr bool has_named_columns = !(std::same_as<C, WholeRow> || ...);

    /// Finds a file's header, and where its rows end.
    [[nodiscard]] detail::CsvCutter<> framing() const {
        return detail::CsvCutter<>({named::specs, options_, this->cells, this->header_lines});
    }

    /// Cells are parted by `c`, and not by whichever of comma, semicolon, tab and bar fits.
    [[nodiscard]] constexpr Csv separator(char c) const { return with(&detail::CsvDialect::separator, c); }

    /// Cells are quoted with `c`.
    [[nodiscard]] constexpr Csv quote(char c) const {
        return with(&detail::CsvDialect::quote, c).changed([](Csv& source) {
            source.options_.is_quote_stated = true;
        });
    }

    /// Quotes are text like any other.
    [[nodiscard]] constexpr Csv no_quotes() const { return quote(0); }

    /// `c` makes text of a quote, separator, line break or `c` after it, as in `\"`.
    [[nodiscard]] constexpr Csv escape(char c) const {
        // A quote that escapes a quote is the rule already.
        return with(&detail::CsvDialect::escape, c == options_.dialect.quote ? '\0' : c);
    }

    /// Lines that start with `c` are passed over.
    [[nodiscard]] constexpr Csv comment(char c) const { return with(&detail::CsvDialect::comment, c); }

    /// Missing cells, and optional columns that a file lacks, are empty. Extra cells are dropped.
    [[nodiscard]] constexpr Csv ragged() const {
        return this->changed([](Csv& changing) { changing.options_.is_ragged = true; });
    }

private:
    [[nodiscard]] constexpr Csv with(char detail::CsvDialect::* role, char c) const {
        Csv source = *this;
        detail::CsvDialect& dialect = source.options_.dialect;
        dialect.*role = 0;
        if (dialect.is_syntax(c)) {
            throw Error("mapfold: the separator, quote, escape and comment must differ, and none may be a "
                        "line break");
        }
        dialect.*role = c;
        return source;
    }

    detail::CsvOptions options_;
};

/// Reads files of separated cells with RFC 4180 quoting. `csv<Column<"name", T>...>` gives the mapper one
/// argument for each named column; `csv<S>` gives it a Hana struct, filled by its members' names; and
/// `csv<At<1, T>...>` reads files that have no header.
template <class... C>
inline constexpr Csv<C...> csv{};

} // namespace mapfold
