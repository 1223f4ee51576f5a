// Reads files for `csv`.
#pragma once

#include <mapfold/io/csv_header.hpp>
#include <mapfold/io/csv_numbers.hpp>
#include <mapfold/io/line_scanner.hpp>
#include <mapfold/sources/csv.hpp>

namespace mapfold::detail {

template <class... C>
class Scanner<Csv<C...>> {
public:
    explicit Scanner(const Csv<C...>& source) : point_(source.point) {}

    static Framing* new_framing(const Csv<C...>& /*source*/) { return new CsvFraming(Named::names); }

    void start(const Chunk& chunk) {
        file_ = static_cast<const CsvFraming*>(chunk.origin->framing.get());
        size_ = chunk.text.size();
        faults_.clear();
        rows_.index(chunk.text.view(), file_->cell_count,
                    CsvMarker(chunk.text.view(), file_->dialect, &faults_));
        faults_.add(size_ + 1);
        next_fault_ = faults_.begin();
    }

    [[gnu::always_inline]] void scan(auto& yield) {
        const CsvDialect dialect = file_->dialect;
        const CsvNumbers numbers(dialect.separator, point_);
        std::array<std::size_t, Named::names.size()> places{};
        std::copy_n(file_->places.begin(), places.size(), places.begin());

        const auto visit = [&](const Row& row) __attribute__((always_inline)) {
            const std::string_view first = inside_quotes(dialect.cell(row, places[0]));
            if (*next_fault_ <= row.end || first.empty() || is_space(first[0])) [[unlikely]] {
                if (!has_data(row)) {
                    return;
                }
            }
            const auto read = [&]<std::size_t I>() __attribute__((always_inline)) {
                using T = std::tuple_element_t<I, typename Named::types>;
                return parse_cell<T>(text_of<T>(dialect.cell(row, places[I]), row), numbers, Named::names[I]);
            };
            Named::yield_row(read, yield);
        };
        rows_.scan(file_->cell_count, visit, [this](const Row& row) {
            if (has_data(row)) {
                refuse_count(row.cell_count, file_->cell_count, " as in the header");
            }
        });
    }

    [[nodiscard]] std::string_view current() const { return rows_.current(); }

private:
    using Named = typename Csv<C...>::named;

    /// False for a row of empty cells. Throws if the row's quoting is broken.
    [[gnu::noinline]] bool has_data(Row row) {
        if (*next_fault_ <= row.end) {
            refuse_quoting(row);
        }
        for (std::size_t i = 0; i < row.cell_count; ++i) {
            if (!trim(inside_quotes(file_->dialect.cell(row, i))).empty()) {
                return true;
            }
        }
        return false;
    }

    [[noreturn, gnu::cold]] void refuse_quoting(const Row& row) {
        std::size_t column = 1;
        while (column < row.cell_count && row.separators[column - 1] < *next_fault_) {
            ++column;
        }
        while (*next_fault_ <= row.end) {
            ++next_fault_;
        }
        if (next_fault_[-1] != size_) {
            refuse_cell(column,
                        BadRecord("text follows a closing quote; inside quotes, write a quote twice"));
        }
        // Passing over this as one bad record would lose every line after it.
        if (next_line(row.text(), 0) < row.text().size()) {
            throw Error("a quote is never closed, so the rest of the file is one cell");
        }
        refuse_cell(row.cell_count, BadRecord("a quote is never closed"));
    }

    template <class T>
    [[gnu::always_inline]] std::string_view text_of(std::string_view cell, const Row& row) {
        const std::string_view text = inside_quotes(cell);
        if constexpr (!Numeral<T>) {
            const bool may_hold_quotes =
                (bit_mask<32>(text.data(), is_byte('"')) | std::uint64_t{1} << 32) & low_bits(text.size());
            if (may_hold_quotes & (text.size() != cell.size())) {
                return undoubled(text, row.text());
            }
        }
        return text;
    }

    // Each cell's copy goes where the cell is in its row, so the copies of one row never meet.
    [[gnu::noinline]] std::string_view undoubled(std::string_view text, std::string_view row) {
        return text.find('"') == text.npos
            ? text
            : undouble_quotes(text, copies_.room(row.size()) + (text.data() - row.data()));
    }

    char point_;
    const CsvFraming* file_ = nullptr;
    std::size_t size_ = 0;
    Rows rows_;
    Offsets faults_;
    const std::uint32_t* next_fault_ = nullptr;
    Buffer copies_;
};

} // namespace mapfold::detail
