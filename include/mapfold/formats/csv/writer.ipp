#pragma once

#include <mapfold/formats/column_names.hpp>
#include <mapfold/formats/csv/writer.hpp>
#include <mapfold/record/option_name.hpp>
#include <mapfold/text/ascii.hpp>

#include <algorithm>

namespace mapfold::detail {

/// Whether a spreadsheet could run `text`. Some trim a cell first, and some take the full-width signs too.
inline bool looks_like_formula(std::string_view text) {
    constexpr std::string_view signs[]{"=",  "+",      "-",      "@",      "\t",    "\r",
                                       "\n", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return std::any_of(std::begin(signs), std::end(signs),
                       [text](std::string_view sign) { return text.starts_with(sign); });
}

/// Whether a reader needs quotes to get `text` back. It guesses the dialect from the header's names.
inline bool needs_quotes(std::string_view text, bool is_name) {
    return text.empty() || text.find_first_of(is_name ? ",\"\r\n;|\t" : ",\"\r\n") != std::string_view::npos
        || is_space(text.front()) || is_space(text.back()) || text.starts_with(byte_order_mark)
        || (is_name && (text.starts_with('#') || text.starts_with("sep=")));
}

/// The first cell of `line`, which this writer wrote, with any quotes.
inline std::string_view first_written_cell(std::string_view line) {
    std::size_t end = 0;
    while (line[end] == '"') {
        end = line.find('"', end + 1) + 1;
    }
    return line.substr(0, line.find_first_of(",\n", end));
}

inline std::string_view inside_quotes(std::string_view cell) {
    return cell.starts_with('"') ? cell.substr(1, cell.size() - 2) : cell;
}

MAPFOLD_BEGIN_COLD
/// Whether a cell that is not text, such as a number or a list, could be written as `name`.
inline bool may_spell_value(std::string_view name) {
    constexpr std::string_view words[]{"true", "false", "NaN", "Infinity"};
    return trim(name).find_first_of("0123456789-[{") == 0 || trim(name).empty()
        || std::any_of(std::begin(words), std::end(words),
                       [name](std::string_view word) { return same_name(name, word); });
}

MAPFOLD_CORE DelimitedFormat::DelimitedFormat(Dialect dialect) : dialect_(dialect) {
    if (is_csv()) {
        extension = ".csv";
        separator_ = lone_special_ = ',';
        quote_ = '"';
    } else if (dialect == Dialect::tsv_of_lines) {
        lone_special_ = '\n';
    }
    for (const char start : std::string_view(dialect == Dialect::excel ? " \t\xEF=+-@" : " \t\xEF")) {
        is_awkward_start_[static_cast<unsigned char>(start)] = true;
    }
}

MAPFOLD_CORE void DelimitedFormat::open(const OutputSchema& schema) {
    decimals_ = schema.decimals;
    if (is_csv() && !schema.names.empty()) {
        suspect_from_ = schema.names.size() > 1 ? 2 : 1;
        name_sizes_[std::size_t{'#'}] = ~std::uint64_t{0};
        for (const std::string& name : schema.names) {
            Buffer written;
            append_awkward(written, name, true);
            add_name(name, written.view());
        }
        header_.back() = '\n';
    }
}

MAPFOLD_CORE void DelimitedFormat::add_name(std::string_view name, std::string_view written) {
    names_.push_back(std::string(written));
    header_ += concat({written, ","});
    suspect_from_ -= may_spell_value(name) ? 1 : 0;
    for (const std::string_view spelling : {name, trim(name), inside_quotes(written)}) {
        if (!spelling.empty()) {
            const auto first = static_cast<unsigned char>(spelling[0]);
            for (const unsigned letter_case : {0U, 0x20U}) {
                name_sizes_[first ^ letter_case] |= std::uint64_t{1} << spelling.size() % 64;
            }
        }
    }
}

MAPFOLD_CORE void DelimitedFormat::begin(Buffer& out) const {
    if (dialect_ == Dialect::excel && !header_.empty()) {
        out.append(
            concat({byte_order_mark, std::string_view(header_).substr(0, header_.size() - 1), "\r\n"}));
    } else {
        out.append(header_);
    }
}
MAPFOLD_END_COLD

MAPFOLD_CORE void DelimitedFormat::append_awkward(Buffer& out, std::string_view text, bool is_name) const {
    if (!is_csv()) {
        const bool breaks_line = text.find_first_of("\n\r") != std::string_view::npos;
        throw_as<Error>({"cannot write \"", printable(text), "\" as tsv: its ",
                         breaks_line ? "line break would forge a record" : "tab would shift a column",
                         "; use ", option_name("format"), " jsonl or csv"});
    }
    const bool is_quoted = needs_quotes(text, is_name);
    char* to = out.room(2 * text.size() + 3);
    *to = '"';
    to += is_quoted;
    *to = '\'';
    to += dialect_ == Dialect::excel && looks_like_formula(text);
    for (const char c : text) {
        to[0] = to[1] = c;
        to += c == '"' ? 2 : 1;
    }
    *to = '"';
    out.commit(to + is_quoted);
}

MAPFOLD_CORE void DelimitedFormat::quote_from(Buffer& out, std::size_t start) const {
    const std::string cell(out.view().substr(start));
    out.truncate(start);
    append_awkward(out, cell);
}

/// A reader takes a row for a header if it holds every name, or if the columns that it reads hold their own.
/// Such a row gets the mark that repeated_header.ipp looks for: needless quotes around its first name.
MAPFOLD_CORE void DelimitedFormat::mark_if_like_header(Buffer& out, std::size_t start) const {
    const std::string_view line = out.view().substr(start);
    std::vector<bool> is_named(names_.size());
    std::size_t named = 0;
    std::size_t in_place = 0;
    std::optional<std::string_view> to_mark;
    for (std::size_t i = 0, at = 0; i < names_.size() && at < line.size(); ++i) {
        const std::string_view cell = first_written_cell(line.substr(at));
        at += cell.size() + 1;
        const std::string_view text =
            i == 0 ? without_hash(inside_quotes(cell), inside_quotes(names_[0])) : inside_quotes(cell);
        for (std::size_t place = 0; place < names_.size(); ++place) {
            if (same_name(text, inside_quotes(names_[place]))) {
                named += is_named[place] ? 0U : 1U;
                is_named[place] = true;
                to_mark = to_mark || names_[place].starts_with('"') ? to_mark : cell;
            }
        }
        in_place += inside_quotes(cell) == inside_quotes(names_[i]) ? 1U : 0U;
    }
    const bool has_every_name = named == names_.size();
    if (has_every_name && !to_mark) {
        throw_as<Error>({"cannot write the row \"", printable(line.substr(0, line.size() - 1)),
                         "\" as csv: it would be read as a header; give its columns plainer names, or use ",
                         option_name("format"), " jsonl"});
    }
    if ((has_every_name || in_place > 1) && to_mark && !to_mark->starts_with('"')) {
        const auto from = static_cast<std::size_t>(to_mark->data() - line.data());
        const std::string rest = concat({"\"", *to_mark, "\"", line.substr(from + to_mark->size())});
        out.truncate(start + from);
        out.append(rest);
    }
}

} // namespace mapfold::detail
