#pragma once

#include <mapfold/parquet/reader.hpp>
#include <mapfold/parquet/values.hpp>

namespace mapfold {
namespace detail::columnar {

template <class Types>
inline constexpr bool all_readable = false;
template <class... T>
inline constexpr bool all_readable<std::tuple<T...>> = (is_readable<T>() && ...);

template <class Named>
std::vector<Field> fields_to_read() {
    return columnar::fields_of<Use::reading>(std::type_identity<typename Named::types>{}, Named::names);
}

/// One thread's reader, which yields the rows of each batch.
template <class Named>
class RowReader {
public:
    RowReader(const auto& /*source*/, ReadContext& context)
        : batches_(make_batch_reader(fields_to_read<Named>(), context)) {}

    void open(const InputFile& file, const RowGroup& group) {
        batches_->open(file, group);
        rows_before_ = group.first_row;
        next_ = rows_ = 0;
    }

    [[gnu::always_inline]] void read(auto&& yield) {
        const PaddedRegion padded(batches_->text_region());
        const ColumnArray* const columns = batches_->columns().data();
        while (next_ < rows_ || next_batch()) {
            std::size_t row = next_++;
            for (const std::size_t end = batches_->whole_rows_end(row); row < end; ++row) {
                next_ = row + 1;
                Named::yield_row(
                    [&]<std::size_t I> {
                        return value_at<std::tuple_element_t<I, typename Named::types>, true>(columns[I],
                                                                                              row);
                    },
                    yield);
            }
        }
    }

    /// A row has no bytes of its own, so this counts the rows before it.
    [[nodiscard]] std::uint64_t offset() const { return rows_before_ + std::max<std::size_t>(next_, 1) - 1; }
    [[nodiscard]] std::string place() const { return concat({"row ", std::to_string(offset() + 1)}); }

private:
    bool next_batch() {
        rows_before_ += std::exchange(rows_, 0);
        next_ = 0;
        rows_ = batches_->next();
        return rows_ > 0;
    }

    std::unique_ptr<BatchReader> batches_;
    std::uint64_t rows_before_ = 0;
    std::size_t rows_ = 0;
    std::size_t next_ = 0;
};

} // namespace detail::columnar

/// The type of `read_parquet<C...>`.
template <class... C>
struct ReadParquet {
    /// The columns' names and types.
    using named = detail::NamedColumns<C...>;
    static_assert(
        detail::columnar::all_readable<typename named::types>,
        "mapfold: a Parquet column must be a number, Decimal, bool, enum, string, date or time, or an "
        "optional, vector, map or struct of those; give a type of your own a static "
        "parse(std::string_view)");
    static_assert(
        !((detail::is_numbered<C> || std::same_as<C, WholeRow>) || ...),
        "mapfold: a Parquet file's columns have names and its rows have no text; write Column<\"name\", T>");

    using record = typename named::record;
    using Reader = detail::columnar::RowReader<named>;
    static constexpr std::string_view name = "read_parquet";
    /// Its text comes from single cells.
    static constexpr bool has_named_columns = true;

    /// Each row group is a split.
    [[nodiscard]] std::vector<detail::columnar::RowGroup> splits(const InputFile& file, std::size_t) const {
        return detail::columnar::list_row_groups(file, detail::columnar::fields_to_read<named>());
    }
};

/// Reads Parquet files. `read_parquet<Column<"name", T>...>` gives the mapper one argument for each named
/// column; `read_parquet<S>` gives it a Hana struct, filled by its members' names.
template <class... C>
inline constexpr ReadParquet<C...> read_parquet{};

} // namespace mapfold
