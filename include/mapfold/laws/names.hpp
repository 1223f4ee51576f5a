// The names of types and enumerators, read from the compiler's own spelling of a function.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

namespace mapfold::detail::laws {

template <class T>
constexpr auto type_name() {
    const std::string_view spelling(__PRETTY_FUNCTION__, sizeof __PRETTY_FUNCTION__ - 2);
    return spelling.substr(spelling.find("T = ") + 4);
}

/// `spelling` ends in `Level::warn]` for an enumerator, and in `(Level)7]` for any other value.
constexpr std::string_view last_name(const char* spelling, std::size_t size) {
    const char* const end = spelling + size - 2;
    const char* name = end;
    while (name[-1] != ':' && name[-1] != ' ' && name[-1] != ')') {
        --name;
    }
    return name[-1] == ')' ? std::string_view() : std::string_view(name, end);
}

template <auto Value>
constexpr auto enumerator_name() {
    return last_name(__PRETTY_FUNCTION__, sizeof __PRETTY_FUNCTION__);
}

/// The enumerators of `E` that lie from -1 to 126 or are a power of two.
template <class E>
class Enumerators {
    static constexpr std::size_t candidates = 152;

    // Unlike a cast, this is a constant also outside the range of a plain enum.
    static constexpr E candidate(std::size_t i) {
        const auto number = i < 128 ? static_cast<std::int64_t>(i) - 1 : std::int64_t{1} << (i - 121);
        return __builtin_bit_cast(E, static_cast<std::underlying_type_t<E>>(number));
    }

    template <std::size_t... I>
    constexpr explicit Enumerators(std::index_sequence<I...> /*indices*/) {
        const std::string_view found[] = {enumerator_name<candidate(I)>()...};
        for (std::size_t i = 0; i < candidates; ++i) {
            if (!found[i].empty() && name_of(candidate(i)).empty()) {
                values_[size_] = candidate(i);
                names_[size_++] = found[i];
            }
        }
    }

    E values_[candidates]{};
    std::array<std::string_view, candidates> names_{};
    std::size_t size_ = 0;

public:
    constexpr Enumerators() : Enumerators(std::make_index_sequence<candidates>{}) {}

    [[nodiscard]] constexpr const E* begin() const { return values_; }
    [[nodiscard]] constexpr const E* end() const { return values_ + size_; }
    [[nodiscard]] constexpr std::size_t size() const { return size_; }

    [[nodiscard]] constexpr std::string_view name_of(E value) const {
        for (std::size_t i = 0; i < size_; ++i) {
            if (values_[i] == value) {
                return names_[i];
            }
        }
        return {};
    }
};

template <class E>
inline constexpr Enumerators<E> enumerators{};

} // namespace mapfold::detail::laws
