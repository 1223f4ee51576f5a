#pragma once

#include <mapfold/partitioners/field_range.hpp>
#include <mapfold/partitioners/hash.hpp>

namespace mapfold {

/// The type of `KeyField<First, Last>`.
template <std::size_t First, std::size_t Last>
struct KeyFieldPartitioner {
    static constexpr std::string_view name = "KeyField";
    static constexpr bool never_fails = true;
    /// The first field that is hashed, counted from 1.
    static constexpr std::size_t first = First;
    /// The last one.
    static constexpr std::size_t last = Last;

    template <detail::KeyArgument Key>
    constexpr std::size_t operator()(const Key& key, std::size_t parts) const {
        if constexpr (detail::Transparent<Key>) {
            return (*this)(Representation<Key>::to(key), parts);
        } else {
            detail::JavaHash hash{0};
            append_fields(hash, detail::as_key(key));
            return hash.part(parts);
        }
    }

    /// Whether `key` has the field `First`. If not, it goes to part 0.
    template <Data Key>
    [[nodiscard]] constexpr bool finds_field(const Key& key) const {
        if constexpr (detail::Text<Key>) {
            return range.is_in(key, "\t");
        } else {
            return true;
        }
    }

private:
    static constexpr detail::FieldRange range{.first_field = First, .last_field = Last};

    template <class Key>
    static constexpr void append_fields(detail::JavaHash& hash, const Key& key) {
        if constexpr (detail::Product<Key>) {
            std::size_t number = 0;
            detail::for_each_field(key, [&](const auto& part) {
                if (++number >= First && (Last == 0 || number <= Last)) {
                    hash.append(number > First ? "\t" : "");
                    detail::write_text(hash, part);
                }
            });
        } else {
            detail::with_key_string(key, "\t",
                                    [&hash](std::string_view text) { hash.append(range.cut(text, "\t")); });
        }
    }
};

namespace detail {

template <std::size_t... Fields>
consteval auto make_key_field() {
    constexpr std::size_t count = sizeof...(Fields);
    if constexpr (count == 0) {
        return Hash;
    } else {
        constexpr std::size_t first = std::array{Fields...}.front();
        constexpr std::size_t last = std::array{Fields...}.back();
        static_assert(count <= 2,
                      "mapfold: KeyField<A, B> is one range, fields A through B; for several ranges write "
                      "KeyFieldSpec<\"-k1,1 -k3,3\">");
        static_assert(first != 0, "mapfold: fields count from 1; the first one is KeyField<1>");
        static_assert(last == 0 || first <= last,
                      "mapfold: KeyField<A, B> runs backwards; write the lower field first");
        return KeyFieldPartitioner<first, last>{};
    }
}

} // namespace detail

/// Hadoop's KeyFieldBasedPartitioner with `-kA,B`: hashes fields `A` through `B`, counted from 1, of a tuple,
/// a struct or tab-separated text. `KeyField<A>` is `KeyField<A, A>`, a `B` of 0 is the key's last field, and
/// `KeyField<>` is `Hash`.
template <std::size_t... Fields>
inline constexpr auto KeyField = detail::make_key_field<Fields...>();

} // namespace mapfold
