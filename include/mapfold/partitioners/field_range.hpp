// Hadoop's key ranges, `-kF.C,G.D`: reading them, and finding them in a key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mapfold::detail {

struct FieldCursor {
    std::string_view key;
    std::string_view separator;
    std::size_t number = 1;
    std::size_t start = 0;

    /// `npos` for the last field.
    [[nodiscard]] constexpr std::size_t end() const {
        return separator.size() == 1 ? key.find(separator[0], start) : key.find(separator, start);
    }

    /// Moves on to a field, if the key has so many.
    constexpr bool reach(std::size_t wanted) {
        for (; number < wanted; ++number) {
            const std::size_t found = end();
            if (found == std::string_view::npos) {
                return false;
            }
            start = found + separator.size();
        }
        return true;
    }
};

/// All four count from 1. A `last_field` of 0 is the key's end, and a `last_byte` of 0 is that field's end.
struct FieldRange {
    std::size_t first_field = 1;
    std::size_t first_byte = 1;
    std::size_t last_field = 0;
    std::size_t last_byte = 0;

    [[nodiscard]] constexpr bool runs_backwards() const {
        return last_field != 0
            && (last_field < first_field
                || (last_field == first_field && last_byte != 0 && last_byte < first_byte));
    }

    /// Whether `key` has the field in which the range starts.
    [[nodiscard]] constexpr bool is_in(std::string_view key, std::string_view separator) const {
        return FieldCursor{key, separator}.reach(first_field);
    }

    /// The bytes of `key` in the range, if any. Byte offsets are not confined to their field.
    [[nodiscard, gnu::always_inline]] constexpr std::string_view cut(std::string_view key,
                                                                     std::string_view separator) const {
        FieldCursor field{key, separator};
        if (!field.reach(first_field) || first_byte > key.size() - field.start) {
            return {};
        }
        const std::size_t start = field.start + first_byte - 1;
        std::size_t end = key.size();
        if (last_field != 0 && field.reach(last_field)) {
            end = last_byte == 0 ? field.end() : field.start + last_byte;
        }
        return key.substr(start, end > start ? end - start : 0);
    }
};

enum class OptionFault : std::uint8_t { none, unknown_word, malformed, zero_start, backwards };

/// Reads the option text of Hadoop's KeyFieldBasedPartitioner. Its flags `n` and `r` matter only to sorting.
class KeyOptionReader {
public:
    constexpr explicit KeyOptionReader(std::string_view options) : rest_(options) {}

    /// Calls `yield` with each range, up to the first fault. Options without a range mean the whole key,
    /// unless they are empty.
    constexpr OptionFault read(auto&& yield) {
        bool wants_range = !rest_.empty();
        while (skip_any_of(space), !rest_.empty()) {
            FieldRange range;
            if (!take("-k")) {
                if (!(take("-nr") || take("-n") || take("-r")) || !at_word_end()) {
                    return OptionFault::unknown_word;
                }
            } else if (!take_range(range)) {
                return OptionFault::malformed;
            } else if (range.first_field == 0 || range.first_byte == 0) {
                return OptionFault::zero_start;
            } else if (range.runs_backwards()) {
                return OptionFault::backwards;
            } else {
                yield(range);
                wants_range = false;
            }
        }
        if (wants_range) {
            yield(FieldRange{});
        }
        return OptionFault::none;
    }

private:
    static constexpr std::string_view space = " \t\n\r\f";

    [[nodiscard]] constexpr bool at_one_of(std::string_view choices) const {
        return !rest_.empty() && choices.find(rest_[0]) != std::string_view::npos;
    }

    [[nodiscard]] constexpr bool at_word_end() const { return rest_.empty() || at_one_of(space); }

    constexpr void skip_any_of(std::string_view choices) {
        while (at_one_of(choices)) {
            rest_.remove_prefix(1);
        }
    }

    constexpr bool take(std::string_view prefix) {
        const bool found = rest_.starts_with(prefix);
        rest_.remove_prefix(found ? prefix.size() : 0);
        return found;
    }

    /// A number that fits Java's `int`.
    constexpr bool take_number(std::size_t& number) {
        constexpr std::string_view digits = "0123456789";
        constexpr std::size_t limit = 0x7FFFFFFF;
        const bool found = at_one_of(digits);
        for (number = 0; at_one_of(digits) && number <= limit; rest_.remove_prefix(1)) {
            number = 10 * number + digits.find(rest_[0]);
        }
        return found && number <= limit;
    }

    constexpr bool take_position(std::size_t& field, std::size_t& byte) {
        const bool found = take_number(field) && (!take(".") || take_number(byte));
        skip_any_of("nr");
        return found;
    }

    constexpr bool take_range(FieldRange& range) {
        skip_any_of(space);
        return take_position(range.first_field, range.first_byte)
            && (!take(",") || take_position(range.last_field, range.last_byte)) && at_word_end();
    }

    std::string_view rest_;
};

} // namespace mapfold::detail
