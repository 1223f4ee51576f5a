#pragma once

#include <mapfold/combiners/built_in.hpp>
#include <mapfold/combiners/min_max.hpp>
#include <mapfold/combiners/value_set.hpp>

#include <algorithm>

namespace mapfold {
namespace detail {

/// Counts values in buckets that agree on all but their last `blur` bits. The blur is the least that leaves
/// few buckets, up to a limit. So it depends only on the set of values, and sketches merge exactly. Each
/// bucket remembers its value nearest to the end `Toward`.
template <End Toward>
struct QuantileSketch {
    struct Bucket {
        std::uint64_t bits; // of the value, by `ordered_bits`
        std::int64_t count;
    };

    static constexpr std::size_t bucket_limit = 1024;
    static constexpr std::uint8_t blur_step = 5;
    static constexpr std::uint8_t blur_limit = 45; // Seven bits of the fraction remain: 1 part in 128.

    ValueSet<std::uint64_t> names;
    std::vector<Bucket> buckets; // in the order of `names`
    std::uint8_t blur = 0;

    constexpr void add(double value) {
        put({ordered_bits(value), 1});
        if (is_crowded()) [[unlikely]] {
            thin_out();
        }
    }

    constexpr void absorb(QuantileSketch&& other) {
        if (std::pair(other.blur, other.buckets.size()) > std::pair(blur, buckets.size())) {
            std::swap(*this, other);
        }
        for (const Bucket& bucket : other.buckets) {
            put(bucket);
        }
        thin_out();
    }

    /// The value of the first bucket that has `millionths` of the values at or below it. This spends the
    /// sketch.
    constexpr double value_at(std::int64_t millionths) {
        sort_buckets();
        Int128 wanted = 0;
        for (const Bucket& bucket : buckets) {
            wanted += Int128{bucket.count} * millionths;
        }
        auto bucket = buckets.begin();
        while ((wanted -= Int128{bucket->count} * 1'000'000) > 0) {
            ++bucket;
        }
        return from_ordered_bits<double>(bucket->bits);
    }

private:
    [[nodiscard]] constexpr bool is_crowded() const {
        return buckets.size() > bucket_limit && blur < blur_limit;
    }

    constexpr void put(Bucket more) {
        const std::size_t position = names.insert(more.bits >> blur);
        if (position == buckets.size()) {
            buckets.push_back(more);
        } else {
            Bucket& bucket = buckets[position];
            bucket.bits =
                Toward == End::high ? std::max(bucket.bits, more.bits) : std::min(bucket.bits, more.bits);
            bucket.count += more.count;
        }
    }

    constexpr void sort_buckets() {
        std::sort(buckets.begin(), buckets.end(), [](Bucket a, Bucket b) { return a.bits < b.bits; });
    }

    /// How many of the sorted buckets differ under the present blur.
    [[nodiscard]] constexpr std::size_t count_apart() const {
        std::size_t count = 1;
        for (std::size_t i = 1; i < buckets.size(); ++i) {
            count += (buckets[i - 1].bits ^ buckets[i].bits) >> blur != 0 ? 1U : 0U;
        }
        return count;
    }

    constexpr void thin_out() {
        if (!is_crowded()) {
            return;
        }
        sort_buckets();
        while (blur < blur_limit && count_apart() > bucket_limit) {
            blur += blur_step;
        }
        names = {};
        for (const Bucket& bucket : std::exchange(buckets, {})) {
            put(bucket);
        }
    }
};

template <class V, std::int64_t Millionths>
struct Ranked {
    // Leaning outward makes `Quantile<0>` and `Quantile<100>` exact.
    QuantileSketch<(Millionths > 500'000) ? End::high : End::low> sketch;

    constexpr void add(V value) { sketch.add(static_cast<double>(value)); }
    constexpr void absorb(Ranked&& other) { sketch.absorb(std::move(other.sketch)); }
    constexpr auto result() {
        return static_cast<std::conditional_t<Floating<V>, V, double>>(sketch.value_at(Millionths));
    }
};

template <std::int64_t Millionths>
struct QuantileRule {
    static constexpr std::string_view name = "Quantile";
    static constexpr std::string_view needs = "Quantile needs numbers";
    template <Number V>
    using State = Ranked<V, Millionths>;
};

template <auto Percent>
consteval std::int64_t millionths_of() {
    constexpr bool is_percentage = Percent >= 0 && Percent <= 100;
    static_assert(is_percentage,
                  "mapfold: Quantile takes a percentage from 0 to 100; the median is Quantile<50>");
    return is_percentage ? static_cast<std::int64_t>(static_cast<double>(Percent) * 20'000 + 1) / 2 : 0;
}

} // namespace detail

/// The least value that has `Percent` of the values at or below it: `Quantile<50>`, `Quantile<99.9>`. It is
/// exact for up to 1,024 different values, and otherwise is an input value within 0.8% of the exact one.
/// Integers yield `double`. NaN counts as the largest value.
template <detail::Number auto Percent>
inline constexpr detail::BuiltIn<detail::QuantileRule<detail::millionths_of<Percent>()>> Quantile{};

} // namespace mapfold
