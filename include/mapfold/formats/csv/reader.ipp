// The rows of a CSV file that need a second look.
#pragma once

#include <mapfold/formats/csv/repeated_header.ipp>
#include <mapfold/formats/table.ipp>

namespace mapfold::detail {

/// Makes the space after each separator end a cell too, so that the next starts after it. A row where one is
/// lacking is irregular.
template <class Marker>
struct SpacedMarker {
    Marker marker;
    std::uint64_t after_separator = 0;

    [[gnu::always_inline]] std::array<std::uint64_t, 3> operator()(const auto& block) {
        const auto [bounds, breaks, oddities] = marker(block);
        const std::uint64_t separators = bounds & ~breaks;
        const std::uint64_t next =
            (separators << 1 | std::exchange(after_separator, separators >> 63)) & block.valid;
        const std::uint64_t spaces = block.find(' ');
        return {bounds | (next & spaces), breaks, oddities | (next & ~spaces)};
    }
};

MAPFOLD_CORE std::size_t cut_rows(std::string_view text, const CsvDialect& dialect) {
    constexpr std::size_t tail_size = 1024;
    const std::size_t tail = text.size() > tail_size ? text.size() - tail_size : 0;
    const std::size_t in_tail = cut_rows_anywhere(text.substr(tail), dialect);
    return in_tail != 0 ? tail + in_tail : whole_rows_size(text, dialect);
}

MAPFOLD_CORE std::size_t cut_rows_anywhere(std::string_view text, const CsvDialect& dialect) {
    if (dialect.quote == 0) {
        return dialect.escape == 0 ? whole_lines_size(text) : 0;
    }
    // In a comment, a quote tells nothing.
    const std::size_t outside = dialect.comment != 0 ? 0 : surely_outside_quotes(text, dialect);
    const std::size_t size = outside == 0 ? 0 : whole_rows_size(text.substr(outside), dialect);
    return size == 0 ? 0 : outside + size;
}

MAPFOLD_CORE void CsvRows::open(const TextSplit& split) {
    file_ = &static_cast<const CsvFraming*>(split.framing)->file;
    chunk_ = split.text;
    const CsvDialect& dialect = file_->options.dialect;
    has_syntax_ = !is_unquoted(split.text, dialect)
        || (dialect.comment != 0 && split.text.find(dialect.comment) != split.text.npos);
    faults_.clear();
    has_doubled_quotes_ = false;
    const auto index_by = [&]<class Marker>(Marker marker, char quote) {
        if (dialect.is_spaced) {
            index(split.text, file_->spaced_shape, SpacedMarker<Marker>{marker}, quote);
        } else {
            index(split.text, file_->shape, marker, quote);
        }
    };
    if (has_syntax_) {
        index_by(CsvMarker(split.text, dialect, {&faults_, &has_doubled_quotes_}), dialect.quote);
    } else {
        index_by(PlainMarker{dialect.separator}, 0);
    }
    faults_.add(chunk_.size() + 1);
    next_fault_ = faults_.begin();

    static constexpr char nothing[padding]{};
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const std::optional<std::string>& constant = file_->constants[i];
        columns_[i].given =
            constant ? Cell{{constant->data(), constant->size() - padding}} : Cell{nothing, true};
        if (specs_[i].is_optional) {
            file_->cells.missing.apply(specs_[i], columns_[i].given);
        }
        columns_[i].style =
            file_->marks.empty() ? NumberStyle(file_->cells.point) : NumberStyle(file_->marks[i]);
    }
}

MAPFOLD_CORE void CsvRows::count_fields() {
    for (std::size_t i = 0; i < specs_.size(); ++i) {
        if (file_->options.is_ragged && specs_[i].is_optional && specs_[i].number == 0) {
            const bool is_there = file_->shape.places[i] != TableShape::absent || file_->constants[i];
            context_->count_field(specs_[i].name, is_there ? records_ : 0);
        }
    }
}

/// Without the cells that `SpacedMarker` added.
MAPFOLD_CORE CsvRows::Row CsvRows::row_at(Bounds bounds, std::size_t width) {
    if (!file_->options.dialect.is_spaced) {
        return {*this, bounds, width};
    }
    unspaced_bounds_.assign(1, bounds[-1]);
    std::copy_if(bounds, bounds + width, std::back_inserter(unspaced_bounds_),
                 [&](std::uint32_t end) { return end == chunk_.size() || chunk_[end] != ' '; });
    return {*this, unspaced_bounds_.data() + 1, unspaced_bounds_.size() - 1};
}

MAPFOLD_CORE bool CsvRows::read_row(Bounds bounds, std::size_t count) {
    const Row row = row_at(bounds, count);
    const std::size_t width = row.width;
    const CsvDialect& dialect = file_->options.dialect;
    if (dialect.comment != 0 && row.text.starts_with(dialect.comment)) {
        context_->pass_over("comment lines");
        return false;
    }
    check_quotes(row);
    if (row.is_blank_from(0) && !is_empty_record(row)) {
        if (!trim(row.text).empty() || width > 1 || file_->shape.width == 1) {
            context_->pass_over("empty rows");
        }
        return false;
    }
    if (is_header(row)) {
        context_->pass_over("repeated headers");
        return false;
    }
    if (is_other_header(row)) {
        throw Error("this looks like the header of a file with other columns; give the files one by one, or "
                    "if it is a row, put its first cell in quotes");
    }
    if (row.spans_lines()) {
        check_lines(row);
    }
    if (!has_right_width(row)) {
        refuse_count(
            width, file_->shape.width,
            concat(
                {file_->names.empty() ? " as in the first row" : " as in the header",
                 "; if rows may be shorter or longer, write .ragged()",
                 dialect.comment == 0 && row.text.starts_with('#') ? ", or for comments .comment('#')" : "",
                 dialect.escape == 0 && row.text.find('\\') != row.text.npos
                     ? ", or for escapes .escape('\\\\')"
                     : ""}));
    }
    for (std::size_t i = 0; i < specs_.size(); ++i) {
        const std::size_t place = file_->shape.places[i];
        Cell& cell = columns_[i].given;
        if (place < width) {
            const WrittenCell written = row[place];
            cell = {has_syntax_ && written.has_escapes(dialect)
                        ? written.unescape(dialect, room_for_copy(row.text, written.text))
                        : written.text,
                    written.text.empty() && !written.is_quoted};
            file_->cells.missing.apply(specs_[i], cell);
        } else if (place != TableShape::absent) {
            cell = {row.text.substr(0, 0), true};
        } else if (file_->constants[i]) {
            file_->cells.missing.apply(specs_[i], cell);
        }
    }
    return true;
}

MAPFOLD_CORE void CsvRows::check_quotes(const Row& row) {
    const std::uint32_t fault = *next_fault_;
    if (fault > row.bounds[row.width - 1]) {
        return;
    }
    while (*next_fault_ <= row.bounds[row.width - 1]) {
        ++next_fault_;
    }
    const auto column = std::lower_bound(row.bounds, row.bounds + row.width, fault) - row.bounds + 1;
    const std::string cause =
        concat({"column ", std::to_string(column), ": ",
                fault == chunk_.size() ? "a quote is never closed"
                                       : "text follows a closing quote; inside quotes, write a quote twice"});
    const std::string_view hint = row.text.find("\\\"") != row.text.npos && file_->options.dialect.escape == 0
        ? "; if the file has \\\" for a quote, write .escape('\\\\')"
        : "; if quotes are only text, write .no_quotes()";
    // Passing over this as one bad record would lose every row in it.
    if (row.spans_lines()) {
        throw Error(
            concat({cause, " (the quote takes in the lines after it, so they cannot be skipped)", hint}));
    }
    throw BadRecord(concat({cause, hint}));
}

MAPFOLD_CORE void CsvRows::check_bad_row() {
    if (const Row row = row_at(run.next - run.stride, run.width); row.spans_lines()) {
        check_lines(row);
    }
}

/// A cell that spans lines may come from a stray quote, which has swallowed good rows.
MAPFOLD_CORE void CsvRows::check_lines(const Row& row) const {
    const char separator = file_->options.dialect.separator;
    const std::size_t fewest =
        file_->options.is_ragged ? std::min<std::size_t>(2, file_->column_count) : file_->column_count;
    bool all_are_rows = true;
    bool hides_rows = false;
    for (std::size_t start = 0; start < row.text.size(); start = next_line(row.text, start)) {
        const std::string_view line = line_at(row.text, start);
        const auto count = static_cast<std::size_t>(std::count(line.begin(), line.end(), separator)) + 1;
        all_are_rows = all_are_rows && (count >= fewest || line.empty());
        hides_rows = hides_rows || (count >= fewest && start != 0);
    }
    if (all_are_rows && file_->options.dialect.often_lacks_quoting() && !file_->options.is_quote_stated) {
        throw Error("a quoted cell spans lines that are each a whole row; write .no_quotes() to read them as "
                    "rows, or "
                    ".quote('\"') to read one cell");
    }
    if (hides_rows && !is_readable(row)) {
        throw Error(
            "a quoted cell takes in lines that look like rows, and their record is bad, so they cannot be "
            "skipped; if quotes are only text, write .no_quotes()");
    }
}

MAPFOLD_CORE bool CsvRows::is_readable(const Row& row) const {
    bool is_good = has_right_width(row);
    for (std::size_t i = 0; is_good && i < specs_.size(); ++i) {
        if (const std::size_t place = file_->shape.places[i]; place < row.width) {
            std::string copy(row[place].text);
            is_good = file_->accepts(specs_[i], row[place].unescape(file_->options.dialect, copy.data()));
        }
    }
    return is_good;
}

/// A row of blank cells is a spreadsheet's filler, unless the job's columns hold nulls and quoted texts, as
/// those of a record would.
MAPFOLD_CORE bool CsvRows::is_empty_record(const Row& row) const {
    bool reads_any = false;
    for (std::size_t i = 0; i < specs_.size(); ++i) {
        if (const std::size_t place = file_->shape.places[i]; place < row.width) {
            if (!specs_[i].is_optional
                && !(row[place].is_quoted && file_->accepts(specs_[i], row[place].text))) {
                return false;
            }
            reads_any = true;
        }
    }
    return reads_any && row.width == file_->shape.width;
}

/// A row may differ from the others by a trailing separator, unless one too many or too few elsewhere in it
/// would look the same.
MAPFOLD_CORE bool CsvRows::has_right_width(const Row& row) const {
    const std::size_t count = file_->column_count;
    const std::size_t usual = file_->shape.width;
    if (file_->options.is_ragged || row.width == usual) {
        return file_->options.is_ragged || row.is_blank_from(std::max(count, file_->names.size()));
    }
    bool is_last_needed = row.width < usual;
    for (std::size_t i = 0; i < specs_.size(); ++i) {
        is_last_needed = is_last_needed || (file_->shape.places[i] == count - 1 && specs_[i].needs_value());
    }
    return row.width >= count && row.is_blank_from(count) && !row[count - 1].is_blank() && is_last_needed;
}

} // namespace mapfold::detail
