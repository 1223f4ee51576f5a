// Reads files for `csv`. header.ipp has what is learned from the top of a file, and reader.ipp the rest.
#pragma once

#include <mapfold/formats/csv/dialect.hpp>
#include <mapfold/formats/table.hpp>
#include <mapfold/linkage.hpp>

namespace mapfold::detail {

/// All that is known of one file.
struct CsvFile {
    std::span<const ColumnSpec> specs;
    CsvOptions options;
    CellRules cells;
    std::size_t header_lines = 0;

    TableShape shape{};
    /// The shape of a file with `, ` for a separator, where that space ends an empty cell of its own.
    TableShape spaced_shape{};
    /// The header's cells; none if the file has no header.
    std::vector<std::string> names{};
    std::vector<bool> is_name_quoted{};
    /// The cells of a row, less those that only a trailing separator makes.
    std::size_t column_count = 0;
    /// For each column that the file lacks: its text, padded, or nothing if it is null.
    std::vector<std::optional<std::string>> constants{};
    /// For each column, if the file may have either decimal mark. The threads add to it.
    mutable std::vector<MarksSeen> marks{};

    /// Whether `text` could be a cell of this column, under either decimal mark unless one is stated.
    [[nodiscard]] bool accepts(const ColumnSpec& spec, std::string_view text) const {
        return spec.accepts == nullptr || cells.missing.has(text)
            || (cells.point != 0 ? spec.accepts(text, cells.point)
                                 : spec.accepts(text, '.') || spec.accepts(text, ','));
    }
};

MAPFOLD_OPTIONAL std::optional<std::size_t> read_csv_head(CsvFile& file, std::string_view head,
                                                          bool is_whole_file, const InputFile& input,
                                                          ReadContext& context);
std::size_t cut_rows(std::string_view text, const CsvDialect& dialect);
std::size_t cut_rows_anywhere(std::string_view text, const CsvDialect& dialect);

class CsvFraming : public Framing {
public:
    CsvFile file;

    template <class...>
    explicit CsvFraming(CsvFile stated) : file(std::move(stated)) {}
};

/// A template, so that only a job that reads CSV has the code behind it.
template <class...>
class CsvCutter final : public CsvFraming {
public:
    using CsvFraming::CsvFraming;

    std::optional<std::size_t> read_head(std::string_view head, bool is_whole_file, const InputFile& input,
                                         ReadContext& context) override {
        return read_csv_head(file, head, is_whole_file, input, context);
    }
    [[nodiscard]] std::size_t cut(std::string_view text) const override {
        return cut_rows(text, file.options.dialect);
    }
    [[nodiscard]] std::size_t cut_anywhere(std::string_view text) const override {
        return cut_rows_anywhere(text, file.options.dialect);
    }
    [[nodiscard]] std::string_view overrun_hint() const override { return "a quote may never be closed"; }
};

class CsvRows final : public TableRows {
public:
    using TableRows::TableRows;

    void open(const TextSplit& split);

    /// The row in hand is a bad record. Throws if it may hold good rows, which must not be skipped with it.
    void check_bad_row();

private:
    class Row;

    // Inline, so that only a job that reads CSV has the code behind them.
    bool take_apart(Bounds bounds, std::size_t width) override { return read_row(bounds, width); }
    void finish() override { count_fields(); }

    bool read_row(Bounds bounds, std::size_t count);
    [[nodiscard]] Row row_at(Bounds bounds, std::size_t width);
    void count_fields();

    void check_quotes(const Row& row);
    void check_lines(const Row& row) const;
    [[nodiscard]] bool is_marked_as_row(const Row& row) const;
    [[nodiscard]] bool is_header(const Row& row) const;
    [[nodiscard]] bool is_other_header(const Row& row) const;
    [[nodiscard]] bool is_readable(const Row& row) const;
    [[nodiscard]] bool is_empty_record(const Row& row) const;
    [[nodiscard]] bool has_right_width(const Row& row) const;

    const CsvFile* file_ = nullptr;
    std::string_view chunk_;
    /// The chunk has a quote, an escape or a comment.
    bool has_syntax_ = false;
    Offsets faults_;
    Bounds next_fault_ = nullptr;
    std::vector<std::uint32_t> unspaced_bounds_;
};

} // namespace mapfold::detail
