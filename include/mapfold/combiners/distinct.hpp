#pragma once

#include <mapfold/combiners/built_in.hpp>
#include <mapfold/combiners/lazy_set.hpp>
#include <mapfold/combiners/text_set.hpp>
#include <mapfold/combiners/value_set.hpp>
#include <mapfold/record/heap_bytes.hpp>

#include <algorithm>

namespace mapfold {
namespace detail {

template <class V, bool CountOnly>
struct Seen {
    using Item = owned_t<V>;
    static constexpr bool answers_for_none = true;

    /// Small, plain values are cheaper to copy than to look up.
    static constexpr bool is_plain =
        std::is_trivially_destructible_v<Item> && sizeof(Item) <= 16 && !std::same_as<Item, bool>;

    std::conditional_t<is_plain, LazySet<Item>, ValueSet<Item>> values;

    [[gnu::always_inline]] constexpr void add(const V& value) { values.insert(value); }
    constexpr void absorb(Seen&& other) { values.absorb(std::move(other.values)); }

    constexpr auto result() {
        if constexpr (CountOnly) {
            return static_cast<std::int64_t>(values.items().size());
        } else {
            std::vector<Item> sorted = std::move(values).release();
            std::sort(sorted.begin(), sorted.end(),
                      [](const Item& a, const Item& b) { return compare(a, b) < 0; });
            return sorted;
        }
    }
};

template <class V, bool CountOnly>
    requires std::same_as<owned_t<V>, std::string>
struct Seen<V, CountOnly> {
    static constexpr bool answers_for_none = true;

    TextSet<> texts;

    [[gnu::always_inline]] constexpr void add(std::string_view text) { texts.insert(text); }
    constexpr void absorb(Seen&& other) { texts.absorb(std::move(other.texts)); }

    constexpr auto result() {
        if constexpr (CountOnly) {
            return static_cast<std::int64_t>(texts.size());
        } else {
            return texts.sorted();
        }
    }
};

template <bool CountOnly>
struct DistinctRule {
    static constexpr std::string_view name = CountOnly ? "CountDistinct" : "Distinct";
    static constexpr std::string_view needs = "Distinct and CountDistinct need values that are Data";
    template <Data V>
    using State = Seen<V, CountOnly>;
};

} // namespace detail

/// `Distinct` makes strings of up to three times the texts' size, so room is kept for them.
template <class V>
    requires std::same_as<detail::owned_t<V>, std::string>
struct Representation<detail::Seen<V, false>> {
    static constexpr std::size_t heap(const detail::Seen<V, false>& seen) {
        return 2 * detail::heap_bytes(seen.texts);
    }
};

/// Each different value once, as an ascending `std::vector`. As for keys, -0.0 is 0.0 and all NaNs are
/// one.
inline constexpr detail::BuiltIn<detail::DistinctRule<false>> Distinct{};

/// How many values `Distinct` would give, as a `std::int64_t`. It holds them all; `ApproxDistinct` does not.
inline constexpr detail::BuiltIn<detail::DistinctRule<true>> CountDistinct{};

} // namespace mapfold
