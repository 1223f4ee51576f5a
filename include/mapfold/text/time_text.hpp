// Dates and times as ISO 8601 text.
#pragma once

#include <mapfold/text/integer_text.hpp>

#include <chrono>

namespace mapfold::detail {

/// A date or a time as it is written. It takes no allocation.
class TimeText {
public:
    constexpr TimeText& month(std::chrono::year year, std::chrono::month of_year) {
        const int number = static_cast<int>(year);
        add(number < 0 ? '-' : '\0', number < 0 ? -number : number, 4);
        return add('-', static_cast<unsigned>(of_year), 2);
    }

    constexpr TimeText& date(std::chrono::year_month_day day) {
        return month(day.year(), day.month()).add('-', static_cast<unsigned>(day.day()), 2);
    }

    /// The time follows `before`, unless that is 0.
    template <class D>
    constexpr TimeText& clock(char before, const std::chrono::hh_mm_ss<D>& time) {
        add(time.is_negative() ? '-' : before, time.hours().count(), 2);
        add(':', time.minutes().count(), 2).add(':', time.seconds().count(), 2);
        if constexpr (std::chrono::hh_mm_ss<D>::fractional_width > 0) {
            add('.', time.subseconds().count(), time.fractional_width);
        }
        return *this;
    }

    /// Adds `byte` unless it is 0.
    constexpr TimeText& mark(char byte) {
        bytes_[size_] = byte;
        size_ += byte != 0;
        return *this;
    }

    constexpr operator std::string_view() const { return {bytes_, size_}; }

private:
    /// Adds `before`, and `value` in at least `width` digits.
    [[gnu::always_inline]] constexpr TimeText& add(char before, std::int64_t value, unsigned width) {
        char* const to = bytes_ + mark(before).size_;
        const auto limit = static_cast<std::int64_t>(ten_to(static_cast<int>(width)));
        if (value >= limit) [[unlikely]] {
            size_ += static_cast<std::size_t>(format_number(to, value) - to);
            return *this;
        }
        auto digits = static_cast<std::uint64_t>(value);
        for (unsigned place = width; place > 0; digits /= 10) {
            to[--place] = static_cast<char>('0' + digits % 10);
        }
        size_ += width;
        return *this;
    }

    char bytes_[64]{};
    std::size_t size_ = 0;
};

} // namespace mapfold::detail
