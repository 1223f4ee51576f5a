// Text that can be put together while compiling, which std::string cannot on every compiler.
#pragma once

#include <mapfold/laws/names.hpp>
#include <mapfold/record/decimal.hpp>

namespace mapfold::detail::laws {

class Message {
public:
    [[gnu::noinline]] constexpr Message& operator<<(std::string_view text) {
        for (const char c : text) {
            put(c);
        }
        return *this;
    }

    /// Writes `x` much as C++ would spell it.
    template <class T>
    [[gnu::cold]] constexpr void show(const T& x) {
        if constexpr (Represented<T>) {
            show(Representation<T>::to(x));
        } else if constexpr (std::same_as<T, bool>) {
            *this << (x ? "true" : "false");
        } else if constexpr (Enum<T>) {
            const std::string_view name = enumerators<T>.name_of(x);
            name.empty() ? show(static_cast<std::underlying_type_t<T>>(x)) : void(*this << name);
        } else if constexpr (Integer<T>) {
            const auto bits = static_cast<UInt128>(+x);
            const bool negative = x < T{1} && x != T{0};
            *this << (negative ? "-" : "");
            put_digits(negative ? 0 - bits : bits);
        } else if constexpr (FixedPoint<T>) {
            put_real(static_cast<double>(x), 15);
        } else if constexpr (Floating<T>) {
            put_real(x, sizeof x == 4 ? 7 : 15);
        } else if constexpr (Text<T>) {
            *this << "\"" << x << "\"";
        } else if constexpr (Optional<T>) {
            x ? show(*x) : void(*this << "nullopt");
        } else if constexpr (Variant<T>) {
            visit_active(x, [this](const auto& active) { this->show(active); });
        } else {
            *this << "{";
            show_each(x);
            *this << "}";
        }
    }

    /// Writes the fields or elements of `x` with commas between.
    template <class T>
    [[gnu::cold]] constexpr void show_each(const T& x) {
        std::string_view comma;
        const auto next = [&](const auto& part) { (*this << std::exchange(comma, ", ")).show(part); };
        if constexpr (Product<T>) {
            for_each_field(x, next);
        } else {
            for (const typename T::value_type& element : x) {
                next(element);
            }
        }
    }

    /// Keeps the start of what `write()` adds, so that no long value crowds out the rest.
    constexpr void briefly(auto write) {
        stop_ = size_ + brief < capacity ? size_ + brief : capacity;
        write();
        if (std::exchange(stop_, capacity) == size_) {
            *this << "...";
        }
    }

    [[nodiscard]] constexpr std::string_view view() const { return {chars_, size_}; }

private:
    static constexpr std::size_t brief = 120;
    static constexpr std::size_t capacity = 4 * brief + 200;

    constexpr void put(char c) {
        if (size_ < stop_) {
            chars_[size_++] = c;
        }
    }

    [[gnu::cold]] constexpr void put_digits(UInt128 number) {
        if (number >= 10) {
            put_digits(number / 10);
        }
        put(static_cast<char>('0' + number % 10));
    }

    [[gnu::cold]] constexpr void put_real(long double x, int precision) {
        *this << (x < 0 ? "-" : "");
        x = x < 0 ? -x : x;
        if (x == 0 || !__builtin_isfinite(x)) {
            *this << (x == 0 ? "0" : x == x ? "inf" : "nan");
            return;
        }
        const auto unit = static_cast<std::uint64_t>(ten_to(precision - 1)); // of the first digit
        int exponent = 0;
        for (; x < 1; x *= 10) {
            --exponent;
        }
        const long double half = 0.5L / static_cast<long double>(unit);
        for (; x + half >= 10; x /= 10) {
            ++exponent;
        }
        auto digits = static_cast<std::uint64_t>((x + half) * static_cast<long double>(unit));
        const bool plain = exponent >= -5 && exponent < precision;
        const int first = plain ? exponent : 0;
        for (int place = first < 0 ? 0 : first; place >= 0 || digits != 0; --place) {
            *this << (place == -1 ? "." : "");
            put_digits(place > first ? 0 : digits / unit);
            digits = place > first ? digits : digits % unit * 10;
        }
        if (!plain) {
            (*this << "e").show(exponent);
        }
    }

    char chars_[capacity]{};
    std::size_t size_ = 0;
    std::size_t stop_ = capacity;
};

} // namespace mapfold::detail::laws
