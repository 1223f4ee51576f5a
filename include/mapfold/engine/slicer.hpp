#pragma once

#include <mapfold/engine/options.hpp>
#include <mapfold/record/fields.hpp>

#include <algorithm>
#include <iterator>
#include <mutex>

namespace mapfold::detail {

/// Hands out a range's elements a slice at a time. One that cannot be cut in constant time is copied as it is
/// read.
template <class Range>
class Slicer {
    using Iterator = decltype(std::begin(std::declval<Range&>()));
    using Sentinel = decltype(std::end(std::declval<Range&>()));
    using Element = std::remove_cvref_t<std::iter_reference_t<Iterator>>;
    using Copy = std::conditional_t<Text<Element>, std::string, std::iter_value_t<Iterator>>;

    static constexpr bool in_place =
        std::random_access_iterator<Iterator> && std::sized_sentinel_for<Sentinel, Iterator>;

public:
    /// One worker's slice, and its place in it.
    struct Slice {
        std::conditional_t<in_place, Iterator, std::vector<Copy>> elements{};
        std::uint64_t first = 0;
        std::size_t size = 0;
        std::size_t at = 0;

        [[nodiscard]] decltype(auto) current() const {
            if constexpr (in_place) {
                return elements[static_cast<std::iter_difference_t<Iterator>>(at)];
            } else {
                return elements[at];
            }
        }

        [[nodiscard, gnu::cold]] std::string place() const { return "element " + std::to_string(first + at); }
        [[nodiscard, gnu::cold]] std::string text() const {
            if constexpr (std::convertible_to<Element, std::string_view>) {
                return std::string(std::string_view(current()));
            } else {
                return {};
            }
        }
    };

    Slicer(Range& range, const Options& options, std::size_t threads)
        : next_(std::begin(range)), end_(std::end(range)) {
        if constexpr (in_place) {
            size_ = static_cast<std::size_t>(end_ - next_);
            slice_size_ = std::clamp<std::size_t>(size_ / threads / 8, 1, 65536);
        }
        if (options.split_size != 0) {
            slice_size_ = std::max<std::size_t>(options.split_size / sizeof(Element), 1);
        }
    }

    [[nodiscard]] bool is_large() const { return size_ > 65536; }

    bool next(Slice& slice) {
        const std::lock_guard lock(mutex_);
        slice.first = taken_;
        slice.at = 0;
        if constexpr (in_place) {
            slice.size = std::min(slice_size_, size_ - taken_);
            slice.elements = next_ + static_cast<std::iter_difference_t<Iterator>>(taken_);
        } else {
            for (slice.elements.clear(); slice.elements.size() < slice_size_ && next_ != end_; ++next_) {
                slice.elements.emplace_back(*next_);
            }
            slice.size = slice.elements.size();
        }
        taken_ += slice.size;
        return slice.size != 0;
    }

private:
    std::mutex mutex_;
    Iterator next_;
    Sentinel end_;
    std::size_t size_ = 0;
    std::size_t slice_size_ = 2048;
    std::size_t taken_ = 0;
};

} // namespace mapfold::detail
