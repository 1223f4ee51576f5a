#pragma once

#include <mapfold/parquet/conversion.hpp>
#include <mapfold/parquet/rows.hpp>
#include <mapfold/parquet/written_schema.ipp>
#include <mapfold/record/stable_hash.hpp>

#include <arrow/util/utf8.h>
#include <parquet/column_writer.h>

#include <bitset>
#include <deque>

namespace mapfold::detail::columnar {

inline bool is_utf8(std::string_view padded) {
    if (padded.size() <= 16) {
        const WordPair words = first_bytes(padded.data(), padded.size());
        if (((words.first | words.second) & 0x8080808080808080) == 0) {
            return true;
        }
    }
    return arrow::util::ValidateUTF8(padded);
}

/// Takes one field of many rows apart into the values and levels of its leaf columns, as Dremel does.
class Shredder {
public:
    /// `definition` and `repetition` are the greatest levels of what the field is in.
    Shredder(const Field& field, std::string_view column, std::int16_t definition = 0,
             std::int16_t repetition = 0)
        : field_(&field), column_(column), null_level_(definition),
          defined_level_(static_cast<std::int16_t>(definition + (field.optional ? 1 : 0))),
          repeated_level_(static_cast<std::int16_t>(repetition + (field.is_list() ? 1 : 0))) {
        for (const Field& child : field.children) {
            children_.emplace_back(child, column, defined_level_ + (field.is_list() ? 1 : 0),
                                   repeated_level_);
        }
        if (field.is_leaf()) {
            physical_ = leaf_type(field).physical;
            choose_range();
        }
    }

    /// Takes the value that starts at `in`, and returns its end. Text is not copied.
    [[gnu::always_inline]] const char* add(const char* in, std::int16_t repetition = 0) {
        if (*in++ == 0) {
            add_empty(null_level_, repetition);
            return in;
        }
        if (physical_ == parquet::Type::UNDEFINED) {
            return add_children(in, repetition);
        }
        add_levels(defined_level_, repetition);
        switch (physical_) {
        case parquet::Type::BOOLEAN: return add_number<bool, std::int32_t>(in);
        case parquet::Type::FLOAT: return add_number<float, double>(in);
        case parquet::Type::DOUBLE: return add_number<double, double>(in);
        case parquet::Type::INT32:
            return field_->signed_bits() <= 32 ? add_number<std::int32_t, std::int32_t>(in)
                                               : add_number<std::int32_t, std::int64_t>(in);
        case parquet::Type::INT64:
            add_number<std::int64_t, std::int64_t>(in);
            return in + (field_->signed_bits() > 64 ? sizeof(Int128) : sizeof(std::int64_t));
        case parquet::Type::BYTE_ARRAY: return add_text(in);
        default: return add_decimal(in);
        }
    }

    /// Lists its leaves, in the schema's order.
    void add_leaves(std::vector<Shredder*>& leaves) {
        if (field_->is_leaf()) {
            leaves.push_back(this);
        }
        for (Shredder& child : children_) {
            child.add_leaves(leaves);
        }
    }

    /// Whether enough of a leaf's first values repeat for a dictionary to pay.
    [[nodiscard]] bool repeats() const {
        constexpr std::size_t sample = 1024;
        std::bitset<8 * sample> seen;
        std::size_t count = 0;
        visit_physical(physical_, [&]<class Physical>(Physical) {
            using Raw = typename Physical::c_type;
            for (; count < std::min(sample, values_.size() / sizeof(Raw)); ++count) {
                const Raw& value = items<Raw>(values_)[count];
                std::string_view bytes(values_.data() + count * sizeof value, sizeof value);
                if constexpr (std::same_as<Raw, parquet::ByteArray>) {
                    bytes = as_text(value.ptr, value.len);
                } else if constexpr (std::same_as<Raw, parquet::FLBA>) {
                    bytes = as_text(value.ptr, sizeof(Int128));
                }
                seen.set(stable_hash(bytes) % seen.size());
            }
        });
        return seen.count() < count - count / 8;
    }

    /// Gives a leaf's values to its column, and lets go of them.
    void write(parquet::ColumnWriter& column) {
        const Buffer values = std::move(values_);
        visit_physical(physical_, [&]<class Physical>(Physical) {
            static_cast<parquet::TypedColumnWriter<Physical>&>(column).WriteBatch(
                levels_, items<std::int16_t>(definition_), items<std::int16_t>(repetition_),
                items<typename Physical::c_type>(values));
        });
    }

private:
    template <class T>
    static const T* items(const Buffer& buffer) {
        return static_cast<const T*>(static_cast<const void*>(buffer.data()));
    }

    template <class T>
    [[gnu::always_inline]] static void push(Buffer& buffer, T x) {
        char* const at = buffer.room(sizeof x);
        store(at, x);
        buffer.commit(at + sizeof x);
    }

    /// A time is multiplied to reach Parquet's unit, where it must still fit.
    void choose_range() {
        const bool is_date = field_->kind == Kind::date;
        if (!field_->is_instant() && field_->kind != Kind::time_of_day) {
            return;
        }
        const Unit unit =
            is_date ? Unit{std::chrono::days::period::num} : Unit{1, ten_to(second_digits(*field_))};
        factor_ = static_cast<std::int64_t>(ratio(field_->unit, unit).numerator);
        most_ = (is_date ? std::numeric_limits<std::int32_t>::max() : most_) / factor_;
        least_ = -most_;
        if (field_->kind == Kind::time_of_day) {
            least_ = 0;
            most_ = static_cast<std::int64_t>(std::chrono::days::period::num * unit.denominator) / factor_;
        }
    }

    [[gnu::always_inline]] void add_levels(std::int16_t definition, std::int16_t repetition) {
        ++levels_;
        if (defined_level_ > 0) {
            push(definition_, definition);
        }
        if (repeated_level_ > 0) {
            push(repetition_, repetition);
        }
    }

    /// A null or an empty list has a level in every leaf below it, and no value.
    void add_empty(std::int16_t definition, std::int16_t repetition) {
        if (field_->is_leaf()) {
            add_levels(definition, repetition);
        }
        for (Shredder& child : children_) {
            child.add_empty(definition, repetition);
        }
    }

    [[gnu::noinline]] const char* add_children(const char* in, std::int16_t repetition) {
        if (!field_->is_list()) {
            for (Shredder& child : children_) {
                in = child.add(in, repetition);
            }
            return in;
        }
        const auto count = load<Count>(in);
        in += sizeof count;
        if (count == 0) {
            add_empty(defined_level_, repetition);
        }
        for (Count i = 0; i < count; ++i) {
            in = children_[0].add(in, i == 0 ? repetition : repeated_level_);
        }
        return in;
    }

    template <class Physical, class Stored>
    [[gnu::always_inline]] const char* add_number(const char* in) {
        auto x = load<Stored>(in);
        if constexpr (std::same_as<Stored, std::int64_t>) {
            if (x < least_ || x > most_) [[unlikely]] {
                refuse("a time is out of Parquet's range");
            }
            x *= factor_;
        }
        push(values_, static_cast<Physical>(x));
        return in + sizeof x;
    }

    [[gnu::always_inline]] const char* add_text(const char* in) {
        const std::string_view text(in + sizeof(Count), load<Count>(in));
        if (field_->kind == Kind::text && !is_utf8(text)) [[unlikely]] {
            refuse(
                concat({"\"", printable(text), "\" is not UTF-8; give bytes as a std::vector<std::byte>"}));
        }
        push(values_, parquet::ByteArray(text));
        return text.data() + text.size();
    }

    const char* add_decimal(const char* in) {
        const auto units = load<Int128>(in);
        if (!fits_decimal(units) || units < field_->least) {
            refuse("an integer has more than 38 digits");
        }
        WordPair& big_endian = decimals_.emplace_back(WordPair{__builtin_bswap64(load<std::uint64_t>(in + 8)),
                                                               __builtin_bswap64(load<std::uint64_t>(in))});
        push(values_, parquet::FLBA(reinterpret_cast<const std::uint8_t*>(&big_endian)));
        return in + sizeof units;
    }

    [[noreturn, gnu::noinline]] void refuse(std::string_view cause) const {
        throw_as<Error>({"cannot write column \"", printable(column_), "\" as Parquet: ", cause});
    }

    const Field* field_;
    std::string_view column_;
    std::int16_t null_level_;
    std::int16_t defined_level_;
    std::int16_t repeated_level_;
    std::vector<Shredder> children_;

    parquet::Type::type physical_ = parquet::Type::UNDEFINED;
    std::int64_t factor_ = 1;
    std::int64_t least_ = std::numeric_limits<std::int64_t>::min();
    std::int64_t most_ = std::numeric_limits<std::int64_t>::max();
    std::int64_t levels_ = 0;
    Buffer definition_;
    Buffer repetition_;
    Buffer values_;
    std::deque<WordPair> decimals_;
};

} // namespace mapfold::detail::columnar
