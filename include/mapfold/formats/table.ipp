#pragma once

#include <mapfold/formats/table.hpp>
#include <mapfold/linkage.hpp>
#include <mapfold/text/list_marks.hpp>
#include <mapfold/text/number_batch.ipp>

namespace mapfold::detail {

/// Marks the cells of a text that has no quotes.
struct PlainMarker {
    char separator;

    [[gnu::always_inline]] std::array<std::uint64_t, 3> operator()(const auto& block) const {
        const std::uint64_t breaks = block.find('\n') | block.find('\r');
        return {breaks | block.find(separator), breaks, 0};
    }
};

MAPFOLD_CORE CellFilter::CellFilter(char separator, char quote) : quote_(quote) {
    // What an empty or blank cell starts with, and a header after a byte order mark or as a comment.
    for (const char first : {separator, quote, '\n', '\r', ' ', '\t', byte_order_mark[0], '#'}) {
        bits_[static_cast<unsigned char>(first)] = ~std::uint64_t{0};
    }
}

MAPFOLD_CORE void CellFilter::add_name(std::string_view name) {
    for (const std::string_view spelling : {name, trim(name)}) {
        if (spelling.empty()) {
            continue;
        }
        // After a name of one letter, any byte may come second.
        const std::uint64_t bits = spelling.size() == 1
            ? every_byte(0b10)
            : std::uint64_t{1} << bit_of(spelling.size(), spelling[1]);
        const auto first = static_cast<unsigned char>(spelling[0]);
        bits_[first] |= bits;
        bits_[first >= 'A' ? first ^ ('a' - 'A') : first] |= bits;
    }
}

MAPFOLD_CORE TableRows::TableRows(std::span<const ColumnSpec> specs, std::span<ColumnState> columns,
                                  ReadContext& context)
    : specs_(specs), columns_(columns), context_(&context), regular_places_(specs.size()) {}

template <class Marker>
void TableRows::index(PaddedText text, const TableShape& shape, Marker marker, char quote) {
    text_ = text;
    quote_ = quote;
    for (Offsets* const list : {&bounds_, &breaks_, &oddities_}) {
        list->clear();
    }
    // The first cell starts one byte after this.
    bounds_.add(~std::uint32_t{0});
    list_marks(text, marker, std::array{&bounds_, &breaks_, &oddities_});
    start(shape);
}

MAPFOLD_CORE void TableRows::start(const TableShape& shape) {
    shape_ = &shape;
    // The end of the text ends a last row, which is irregular since the bytes after it mean nothing. So a
    // search for regular rows stops there, having looked at most one row's bounds ahead.
    for (std::size_t i = 0; i <= shape.width; ++i) {
        bounds_.add(text_.size());
    }
    breaks_.add(text_.size());
    oddities_.add(decided_size(text_));
    next_bound_ = bounds_.begin() + 1;
    next_break_ = breaks_.begin();
    next_oddity_ = oddities_.begin();
    run = {};
    records_ = 0;
    batches_pay_.assign(specs_.size(), 1);

    // The best column to probe is one that is never empty, and best of all a number.
    int best = -1;
    probe_ = 0;
    probes_numeral_ = false;
    for (std::size_t i = 0; i < specs_.size(); ++i) {
        const auto index = static_cast<Place>(shape.places[i]);
        const bool is_there = shape.places[i] < shape.width;
        regular_places_[i] = !is_there ? is_given : quote_ != 0 ? maybe_quoted(index) : index;
        const bool is_numeral = specs_[i].kind == ColumnSpec::Kind::numeral;
        if (const int merit = int{!specs_[i].is_optional} + int{specs_[i].needs_value()} + int{is_numeral};
            is_there && merit > best) {
            best = merit;
            probe_ = shape.places[i];
            probes_numeral_ = is_numeral;
        }
    }
    second_probe_ = probe_ == 0 ? shape.width - 1 : 0;
    for (const std::size_t place : shape.places) {
        second_probe_ = place < shape.width && place != probe_ ? place : second_probe_;
    }
}

template <bool Crlf, bool Numeral>
std::size_t TableRows::count_regular_rows(std::size_t most) const {
    const CellFilter& filter = shape_->filter;
    const auto probe = static_cast<Place>(probe_);
    const auto last = static_cast<Place>(shape_->width) - 1;
    const std::size_t stride = shape_->width + (Crlf ? 1 : 0);
    // Every cell of an empty row or a header is suspect, so two must be.
    const auto is_suspect = [&](Bounds row) {
        const auto other = static_cast<Place>(second_probe_);
        return filter.suspects(between(row, probe, probe)) && filter.suspects(between(row, other, other));
    };
    Bounds row = next_bound_;
    std::size_t count = 0;
#pragma GCC unroll 4
    for (; count < most; ++count, row += stride) {
        const std::uint32_t end = next_break_[Crlf ? 2 * count : count];
        if (row[last] != end || (Crlf && after_line_end(text_.data(), end) != end + 2)) [[unlikely]] {
            break;
        }
        if ((!Numeral || __builtin_expect(filter.suspects_start(text_.data() + (row[probe - 1] + 1)), 0))
            && is_suspect(row)) [[unlikely]] {
            break;
        }
    }
    return count;
}

MAPFOLD_CORE std::size_t TableRows::count_rows_without_markers(std::size_t stride, std::size_t most) {
    for (std::size_t count = 0; count < most; ++count) {
        for (std::size_t i = 0; i < specs_.size(); ++i) {
            if (regular_places_[i] != is_given
                && shape_->missing.has(cell(next_bound_ + count * stride, regular_places_[i], {}).text)) {
                return count;
            }
        }
    }
    return most;
}

[[gnu::noinline]] MAPFOLD_CORE std::string_view TableRows::halve_quotes(Bounds row, std::string_view cell) {
    char* const to = room_for_copy(between(row, 0, static_cast<Place>(shape_->width) - 1), cell);
    return copy_unescaped(cell, to, [quote = quote_](std::string_view rest) { return rest.find(quote); });
}

MAPFOLD_CORE bool TableRows::find_regular_rows() {
    const std::uint32_t oddity = *next_oddity_;
    if (*next_break_ >= oddity) {
        return false;
    }
    const bool is_crlf = after_line_end(text_.data(), *next_break_) == *next_break_ + 2;
    const std::size_t breaks_a_row = is_crlf ? 2 : 1;
    const std::size_t stride = shape_->width + breaks_a_row - 1;
    // Where irregular rows are many, looking far ahead would be wasted.
    const std::size_t reach = std::min(NumberBatch::capacity, 4 + 4 * last_run_size_);
    Bounds stop =
        next_break_ + std::min(reach * breaks_a_row, static_cast<std::size_t>(breaks_.end() - next_break_));
    stop = stop[-1] < oddity ? stop : std::lower_bound(next_break_, stop, oddity);
    std::size_t count = static_cast<std::size_t>(stop - next_break_) / breaks_a_row;
    if (is_crlf) {
        count =
            probes_numeral_ ? count_regular_rows<true, true>(count) : count_regular_rows<true, false>(count);
    } else {
        count = probes_numeral_ ? count_regular_rows<false, true>(count)
                                : count_regular_rows<false, false>(count);
    }
    last_run_size_ = count = shape_->missing.empty() ? count : count_rows_without_markers(stride, count);
    if (count == 0) {
        return false;
    }
    run = {next_bound_, next_bound_ + count * stride, shape_->width, stride};
    next_bound_ = run.end;
    next_break_ += count * breaks_a_row;
    records_ += count;
    read_numbers(count);
    return true;
}

MAPFOLD_CORE void TableRows::read_numbers(std::size_t count) {
    constexpr std::size_t fewest = 8;
    for (std::size_t i = 0; i < specs_.size(); ++i) {
        ColumnState& column = columns_[i];
        column.place = regular_places_[i];
        column.is_batched = false;
        if (count >= fewest && batches_pay_[i] != 0 && column.place != is_given
            && specs_[i].number_kind.form != NumberKind::Form::none) {
            column.is_batched = column.batch.read(text_.data(), run.next + shape_->places[i], run.stride,
                                                  count, specs_[i].number_kind, column.style.quick_point());
            batches_pay_[i] = column.is_batched ? 1 : 0;
        }
    }
}

MAPFOLD_CORE bool TableRows::next_run() {
    while (next_break_ != breaks_.end()) {
        if (shape_->has_regular_rows && find_regular_rows()) {
            return true;
        }
        const Bounds row = next_bound_;
        const std::uint32_t end = *next_break_++;
        while (*next_bound_++ != end) {
        }
        while (*next_oddity_ <= end && next_oddity_ + 1 != oddities_.end()) {
            ++next_oddity_;
        }
        const auto width = static_cast<std::size_t>(next_bound_ - row);
        run = {next_bound_, next_bound_, width, width};
        // Nothing lies between a CR and its LF, or after the last line end.
        const bool is_line =
            !text().empty() || (end != text_.size() && (end == 0 || text_.substr(end - 1, 2) != "\r\n"));
        if (is_line && take_apart(row, width)) {
            run.next = row;
            ++records_;
            for (ColumnState& column : columns_) {
                column.place = is_given;
                column.is_batched = false;
            }
            return true;
        }
    }
    finish();
    return false;
}

} // namespace mapfold::detail
