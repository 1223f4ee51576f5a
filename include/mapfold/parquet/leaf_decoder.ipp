#pragma once

#include <mapfold/parquet/pages.ipp>
#include <mapfold/parquet/unpacker.ipp>
#include <mapfold/record/option_name.hpp>

#include <deque>
#include <span>

namespace mapfold::detail::columnar {

/// The levels of some whole rows of a leaf column, as Dremel defines them.
struct Levels {
    std::span<const std::int16_t> definition;
    std::span<const std::int16_t> repetition;
    /// The column is in no list, and these rows have no null.
    bool is_plain = false;
};

/// Reads a leaf column of one row group, a few rows at a time.
class LeafDecoder {
public:
    LeafDecoder(const parquet::ColumnDescriptor& column, int index, Conversion conversion, std::size_t memory)
        : column_(&column), index_(index), unpacker_(column, std::move(conversion)), memory_(memory),
          is_repeated_(column.max_repetition_level() > 0) {}

    [[nodiscard]] int index() const { return index_; }
    [[nodiscard]] bool is_repeated() const { return is_repeated_; }
    [[nodiscard]] const Levels& levels() const { return taken_; }

    void start(std::unique_ptr<parquet::PageReader> pages, arrow::MemoryPool& pool) {
        auto watched = std::make_unique<WatchedPages>(std::move(pages), *column_);
        pages_ = watched.get();
        reader_ = parquet::ColumnReader::Make(column_, std::move(watched), &pool);
        kept_.clear();
        has_dictionary_.reset();
        rows_ = levels_ = values_ = level_ = value_ = 0;
    }

    /// Lets go of the pages, once the row group's rows have been taken.
    void finish() {
        if (level_ < levels_ || std::exchange(reader_, nullptr)->HasNext()) {
            throw parquet::ParquetException("a column has more rows than its row group");
        }
    }

    /// How many whole rows are decoded and not yet taken. If there are none, it first decodes about `wanted`
    /// more, which ends the life of the text in those that were taken.
    std::size_t available(std::size_t wanted) {
        if (rows_ == 0) {
            visit_physical(column_->physical_type(), [&]<class Physical>(Physical) {
                drop_taken<typename Physical::c_type>();
                rows_ = is_repeated_ ? read_lists<Physical>(wanted) : read_levels<Physical>(wanted);
            });
        }
        if (rows_ == 0) {
            throw parquet::ParquetException("a column has fewer rows than its row group");
        }
        return rows_;
    }

    /// Moves on to the next `rows`, of which `levels` and `fill` then tell.
    void take(std::size_t rows) {
        std::size_t count = rows;
        if (is_repeated_) {
            count = 0;
            for (std::size_t row = 0; level_ + count < levels_; ++count) {
                if (repetition_[level_ + count] == 0 && row++ == rows) {
                    break;
                }
            }
        }
        taken_ = {std::span(definition_).subspan(level_, count),
                  std::span(repetition_).subspan(level_, count), !is_repeated_ && values_ == levels_};
        first_value_ = value_;
        value_ += taken_.is_plain ? count
                                  : static_cast<std::size_t>(std::ranges::count(
                                        taken_.definition, column_->max_definition_level()));
        level_ += count;
        rows_ -= rows;
        if (value_ > values_) {
            throw parquet::ParquetException("a page has too few values");
        }
    }

    /// Gives a value to each slot of `array` that is present.
    void fill(ColumnArray& array) {
        if (are_indices_) {
            return unpacker_.fill_from_dictionary(raw<std::int32_t>() + first_value_, value_ - first_value_,
                                                  array);
        }
        visit_physical(column_->physical_type(), [&]<class Physical>(Physical) {
            unpacker_.fill(raw<typename Physical::c_type>() + first_value_, value_ - first_value_, array);
        });
    }

private:
    template <class Raw>
    [[nodiscard]] Raw* raw() const {
        return static_cast<Raw*>(static_cast<void*>(raw_.data()));
    }

    template <class Raw>
    void drop_taken() {
        const auto drop = [](auto* items, std::size_t taken, std::size_t count) {
            std::copy(items + taken, items + count, items);
        };
        drop(definition_.data(), level_, levels_);
        drop(repetition_.data(), level_, levels_);
        drop(raw<Raw>(), value_, values_);
        levels_ -= std::exchange(level_, 0);
        values_ -= std::exchange(value_, 0);
        while (kept_.size() > values_) {
            kept_.pop_front();
        }
    }

    /// Reads no further than the end of a page, in which the values' bytes stay. Returns the count of levels.
    template <class Physical>
    std::size_t read_levels(std::size_t wanted) {
        using Raw = typename Physical::c_type;
        definition_.resize(std::max(definition_.size(), levels_ + wanted));
        repetition_.resize(definition_.size());
        raw_.truncate(values_ * sizeof(Raw));
        raw_.room(wanted * std::max(sizeof(Raw), sizeof(std::int32_t)));
        auto& reader = static_cast<parquet::TypedColumnReader<Physical>&>(*reader_);
        const bool has_page = reader.HasNext();
        std::int16_t* const definition = has_page && pages_->has_no_nulls() ? nullptr : &definition_[levels_];
        // A list may span pages of which only some have indices.
        are_indices_ = has_page && !is_repeated_ && pages_->has_indices() && unpack_dictionary(reader);
        const auto most = static_cast<std::int64_t>(wanted);
        std::int64_t values = 0;
        const auto levels = static_cast<std::size_t>(
            are_indices_
                ? reader.ReadBatchWithDictionary(most, definition, nullptr, raw<std::int32_t>(), &values,
                                                 nullptr, nullptr)
                : reader.ReadBatch(most, definition, &repetition_[levels_], raw<Raw>() + values_, &values));
        levels_ += levels;
        values_ += static_cast<std::size_t>(values);
        return levels;
    }

    /// Whether the unpacker has the dictionary, which it is offered once.
    template <class Physical>
    bool unpack_dictionary(parquet::TypedColumnReader<Physical>& reader) {
        if (!has_dictionary_) {
            const typename Physical::c_type* entries = nullptr;
            std::int32_t count = 0;
            std::int64_t none = 0;
            reader.ReadBatchWithDictionary(0, nullptr, nullptr, raw<std::int32_t>(), &none, &entries, &count);
            has_dictionary_ = unpacker_.take_dictionary(entries, static_cast<std::size_t>(count));
        }
        return *has_dictionary_;
    }

    /// A row is whole once the next has begun. It may span pages, so its bytes are copied unless they lie in
    /// the dictionary. Returns the count of whole rows.
    template <class Physical>
    std::size_t read_lists(std::size_t wanted) {
        using Raw = typename Physical::c_type;
        std::size_t begun = levels_ > 0 ? 1 : 0;
        for (std::size_t text_bytes = 0; begun < 2;) {
            if (levels_ * bytes_per_element + text_bytes > memory_) {
                throw_as<Error>({"a list in column \"", printable(column_->path()->ToDotVector()[0]),
                                 "\" is too long for ", option_name("memory")});
            }
            [[maybe_unused]] const std::size_t first_new = values_;
            const std::size_t count = read_levels<Physical>(wanted);
            if (count == 0) {
                return begun;
            }
            if (repetition_[0] != 0) {
                throw parquet::ParquetException("a list begins in the middle of a row");
            }
            begun += static_cast<std::size_t>(
                std::ranges::count(std::span(repetition_).subspan(levels_ - count, count), 0));
            if constexpr (is_bytes<Raw>) {
                for (Raw& value : std::span(raw<Raw>(), values_).subspan(first_new)) {
                    // The job's list may copy what lies in the dictionary, so that counts too.
                    text_bytes += unpacker_.bytes_of(value).size();
                    std::string& copy = kept_.emplace_back();
                    if (!pages_->has_indices()) {
                        copy = unpacker_.bytes_of(value);
                        value.ptr = as_bytes(copy.data());
                    }
                }
            }
        }
        return begun - 1;
    }

    /// About what an element takes here, in a `ColumnArray` and in the job's list.
    static constexpr std::size_t bytes_per_element = 40;

    const parquet::ColumnDescriptor* column_;
    int index_;
    Unpacker unpacker_;
    std::size_t memory_;
    bool is_repeated_;
    std::shared_ptr<parquet::ColumnReader> reader_;
    const WatchedPages* pages_ = nullptr;
    std::optional<bool> has_dictionary_;

    std::vector<std::int16_t> definition_;
    std::vector<std::int16_t> repetition_;
    /// Values as Arrow decodes them, or their indices in the dictionary.
    Buffer raw_;
    bool are_indices_ = false;
    std::deque<std::string> kept_;
    /// How many whole rows are left, and how many levels and values were decoded.
    std::size_t rows_ = 0;
    std::size_t levels_ = 0;
    std::size_t values_ = 0;
    /// The first level and value that are not taken.
    std::size_t level_ = 0;
    std::size_t value_ = 0;
    std::size_t first_value_ = 0;
    Levels taken_;
};

} // namespace mapfold::detail::columnar
