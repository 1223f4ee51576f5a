#pragma once

#include <mapfold/combiners/built_in.hpp>
#include <mapfold/combiners/sum.hpp>

namespace mapfold {
namespace detail {

/// Sums and counts add up however the values are grouped, which means of means do not.
template <class V>
struct Averaged {
    total_t<V> total;
    std::int64_t count = 0;

    [[gnu::always_inline]] constexpr void add(V value) {
        total.add(value);
        ++count;
    }

    constexpr void absorb(const Averaged& other) {
        total.absorb(other.total);
        count += other.count;
    }

    [[nodiscard]] constexpr double result() const { return total.template over<double>(count); }
};

struct MeanRule {
    static constexpr std::string_view name = "Mean";
    static constexpr std::string_view needs =
        "Mean needs numbers; for the fields of a tuple use Each<Mean, Mean>";
    template <Summable V>
    using State = Averaged<V>;
};

} // namespace detail

/// The `double` nearest to the exact sum over the count.
inline constexpr detail::BuiltIn<detail::MeanRule> Mean{};

} // namespace mapfold
