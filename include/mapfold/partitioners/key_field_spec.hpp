#pragma once

#include <mapfold/partitioners/field_range.hpp>
#include <mapfold/partitioners/java_hash.hpp>
#include <mapfold/partitioners/key_text.hpp>
#include <mapfold/partitioners/partitioner.hpp>
#include <mapfold/record/error.hpp>
#include <mapfold/record/fixed_string.hpp>
#include <mapfold/text/printable.hpp>

namespace mapfold {
namespace detail {

/// Java's `String.hashCode`, which runs over UTF-16 code units. A byte that is not UTF-8 is hashed as it is.
constexpr JavaHash string_hash(std::string_view text) {
    JavaHash hash{0};
    while (!text.empty()) {
        const std::size_t size = character_size(text);
        if (size <= 1) {
            hash.step(static_cast<std::uint32_t>(static_cast<signed char>(text[0])));
            text.remove_prefix(1);
            continue;
        }
        std::uint32_t code = static_cast<unsigned char>(text[0]) & 0x7FU >> size;
        for (const char byte : text.substr(1, size - 1)) {
            code = code << 6 | (static_cast<unsigned char>(byte) & 0x3FU);
        }
        if (size == 4) { // a surrogate pair
            hash.step(0xD800 + ((code - 0x10000) >> 10));
            code = 0xDC00 + (code & 0x3FF);
        }
        hash.step(code);
        text.remove_prefix(size);
    }
    return hash;
}

constexpr std::size_t part_by_ranges(const auto& ranges, std::string_view separator, const auto& key,
                                     std::size_t parts) {
    return with_key_string(as_key(key), separator, [&](std::string_view text) {
        JavaHash hash = ranges.empty() ? string_hash(text) : JavaHash{0};
        for (const FieldRange& range : ranges) {
            hash.append(range.cut(text, separator));
        }
        return hash.part(parts);
    });
}

template <class Key>
constexpr bool finds_any(const auto& ranges, std::string_view separator, const Key& key) {
    if constexpr (Text<Key>) {
        for (const FieldRange& range : ranges) {
            if (range.is_in(key, separator)) {
                return true;
            }
        }
        return ranges.empty();
    } else {
        return true;
    }
}

[[noreturn, gnu::cold]] inline void throw_bad_key_options(std::string_view options, OptionFault fault) {
    const char* const cause = fault == OptionFault::unknown_word ? "only -k ranges, -n, -r and -nr are known"
        : fault == OptionFault::malformed  ? "a range is written -kFIELD[.BYTE][,FIELD[.BYTE]]"
        : fault == OptionFault::zero_start ? "fields and bytes count from 1"
        : fault == OptionFault::backwards  ? "a range ends before it starts"
                                           : "the separator is empty";
    throw_as<UsageError>({"bad key field options \"", printable(options), "\": ", cause});
}

template <FixedString Options>
consteval auto read_field_ranges() {
    constexpr std::size_t count = [] {
        std::size_t seen = 0;
        KeyOptionReader(Options.view()).read([&seen](FieldRange) { ++seen; });
        return seen;
    }();
    std::array<FieldRange, count> ranges{};
    KeyOptionReader(Options.view()).read([next = ranges.begin()](FieldRange range) mutable {
        *next++ = range;
    });
    return ranges;
}

} // namespace detail

/// `KeyFieldSpec` with settings that may be chosen at run time. Bad ones are a `UsageError`.
class KeyFieldBasedPartitioner {
public:
    static constexpr std::string_view name = "KeyFieldSpec";
    static constexpr bool never_fails = true;

    /// `options` is Hadoop's text, such as "-k1,1 -k3.2,3.4".
    constexpr explicit KeyFieldBasedPartitioner(std::string_view options,
                                                std::string_view field_separator = "\t")
        : separator_(field_separator.begin(), field_separator.end()) {
        const detail::OptionFault fault = detail::KeyOptionReader(options).read(
            [this](detail::FieldRange range) { ranges_.push_back(range); });
        if (fault != detail::OptionFault::none || separator_.empty()) {
            detail::throw_bad_key_options(options, fault);
        }
    }

    template <detail::KeyArgument Key>
    constexpr std::size_t operator()(const Key& key, std::size_t parts) const {
        return detail::part_by_ranges(ranges_, separator(), key, parts);
    }

    /// Whether `key` has a field in which a range starts. If not, it goes to part 0.
    [[nodiscard]] constexpr bool finds_field(const Data auto& key) const {
        return detail::finds_any(ranges_, separator(), key);
    }

private:
    [[nodiscard]] constexpr std::string_view separator() const {
        return {separator_.data(), separator_.size()};
    }

    std::vector<detail::FieldRange> ranges_;
    std::vector<char> separator_;
};

/// The type of `KeyFieldSpec<Options, Separator>`.
template <FixedString Options, FixedString Separator>
struct KeyFieldSpecPartitioner {
    static constexpr std::string_view name = KeyFieldBasedPartitioner::name;
    static constexpr bool never_fails = true;
    /// What the options ask for.
    static constexpr std::array ranges = detail::read_field_ranges<Options>();

    /// The highest field that the options name.
    static constexpr std::size_t last = [] {
        std::size_t highest = 1;
        for (const detail::FieldRange& range : ranges) {
            const std::size_t named = range.last_field != 0 ? range.last_field : range.first_field;
            highest = named > highest ? named : highest;
        }
        return highest;
    }();

    template <detail::KeyArgument Key>
    constexpr std::size_t operator()(const Key& key, std::size_t parts) const {
        return detail::part_by_ranges(ranges, Separator.view(), key, parts);
    }

    /// Whether `key` has a field in which a range starts. If not, it goes to part 0.
    [[nodiscard]] constexpr bool finds_field(const Data auto& key) const {
        return detail::finds_any(ranges, Separator.view(), key);
    }
};

namespace detail {

template <FixedString Options, FixedString Separator>
consteval auto make_key_field_spec() {
    constexpr OptionFault fault = KeyOptionReader(Options.view()).read([](FieldRange) {});
    static_assert(
        fault != OptionFault::unknown_word,
        "mapfold: KeyFieldSpec knows only -k ranges, -n, -r and -nr; a separator is its second argument");
    static_assert(fault != OptionFault::malformed,
                  "mapfold: a range in KeyFieldSpec is written -kFIELD[.BYTE][,FIELD[.BYTE]], as in -k2,3");
    static_assert(fault != OptionFault::zero_start, "mapfold: fields and bytes in KeyFieldSpec count from 1");
    static_assert(fault != OptionFault::backwards,
                  "mapfold: a range in KeyFieldSpec runs backwards; write its start first");
    static_assert(!Separator.view().empty(),
                  "mapfold: the separator of KeyFieldSpec needs at least one byte");
    return KeyFieldSpecPartitioner<Options, Separator>{};
}

} // namespace detail

/// Hadoop's KeyFieldBasedPartitioner with its own option text, such as `-k1,1 -k3.2,3.4`, which is checked
/// while compiling. A tuple or struct counts as its fields joined by `Separator`.
template <FixedString Options, FixedString Separator = "\t">
inline constexpr auto KeyFieldSpec = detail::make_key_field_spec<Options, Separator>();

} // namespace mapfold
