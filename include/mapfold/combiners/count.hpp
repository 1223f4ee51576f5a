#pragma once

#include <mapfold/combiners/built_in.hpp>

#include <cstdint>

namespace mapfold {
namespace detail {

struct Counted {
    static constexpr bool answers_for_none = true;

    std::int64_t count = 0; // No run reads 2^63 values, so it cannot wrap.

    constexpr void add(const auto& /*value*/) { ++count; }
    constexpr void absorb(Counted other) { count += other.count; }
    [[nodiscard]] constexpr std::int64_t result() const { return count; }
};

struct CountRule {
    static constexpr std::string_view name = "Count";
    static constexpr std::string_view needs = "Count needs values that are Data";
    template <Data V>
    using State = Counted;
};

} // namespace detail

/// How many values a key has, as a `std::int64_t`. Empty optionals are not counted.
inline constexpr detail::BuiltIn<detail::CountRule> Count{};

} // namespace mapfold
