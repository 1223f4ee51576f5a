#pragma once

#include <mapfold/partitioners/partitioner.hpp>
#include <mapfold/record/error.hpp>
#include <mapfold/record/order.hpp>
#include <mapfold/record/owned.hpp>
#include <mapfold/text/fields_text.hpp>

#include <vector>

namespace mapfold {
namespace detail {

template <class A, class B>
concept ComparableKeys = std::same_as<owned_t<A>, owned_t<B>>
    || (Floating<A> && Floating<B>) || (Integer<A> && Integer<B> && sizeof(A) <= 8 && sizeof(B) <= 8);

/// A number in a type that holds every value of its kind, so that an `int` compares rightly with an
/// `unsigned`.
template <class T>
constexpr decltype(auto) comparable(const T& x) {
    if constexpr (Floating<T>) {
        return double{x};
    } else if constexpr (Integer<T> && sizeof(T) <= 8) {
        return Int128{x};
    } else {
        return x;
    }
}

[[noreturn, gnu::cold]] inline void throw_wrong_part_count(std::size_t points, std::size_t parts) {
    throw_as<UsageError>({"SplitPoints needs one part more than it has points: run with -r ",
                          std::to_string(points + 1), ", not ", std::to_string(parts)});
}

} // namespace detail

/// Hadoop's TotalOrderPartitioner with given points, for `partition_by`. A key's part is the number of points
/// at or below it. The points must rise strictly and be one fewer than the parts, or a `UsageError` says so.
template <Data Point>
class SplitPoints {
public:
    static constexpr std::string_view name = "SplitPoints";

    /// Copies the points, and any text that they view.
    constexpr explicit SplitPoints(const std::vector<Point>& points) {
        points_.reserve(points.size());
        for (const Point& point : points) {
            if (!points_.empty() && detail::compare(at(points_.size() - 1), point) >= 0) {
                throw UsageError("SplitPoints must rise strictly, but " + detail::describe(point)
                                 + " follows " + detail::describe(at(points_.size() - 1)));
            }
            points_.push_back(detail::own(point));
        }
    }

    template <detail::KeyArgument Key>
    constexpr std::size_t operator()(const Key& key, std::size_t parts) const {
        if (parts != points_.size() + 1) {
            detail::throw_wrong_part_count(points_.size(), parts);
        }
        return count_at_or_below(detail::as_key(key));
    }

private:
    [[nodiscard]] constexpr decltype(auto) at(std::size_t index) const { return points_[index]; }

    template <class Key>
    [[nodiscard]] constexpr std::size_t count_at_or_below(const Key& key) const {
        constexpr bool has_key_type = detail::ComparableKeys<Key, Point>;
        static_assert(has_key_type, "mapfold: SplitPoints needs a std::vector of the job's key type");
        std::size_t part = 0;
        if constexpr (has_key_type) {
            // Halves the parts that remain, with no branch on the outcome.
            for (std::size_t remaining = points_.size() + 1; remaining > 1; remaining -= remaining / 2) {
                const std::size_t half = remaining / 2;
                const bool is_above =
                    detail::compare(detail::comparable(key), detail::comparable(at(part + half - 1))) >= 0;
                part += is_above ? half : 0;
            }
        }
        return part;
    }

    std::vector<detail::owned_t<Point>> points_;
};

} // namespace mapfold
