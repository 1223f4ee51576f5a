#pragma once

#include <mapfold/laws/fold.hpp>

namespace mapfold::detail {

template <auto f, class V>
consteval bool require_lawful() {
    static_assert(is_combiner_v<decltype(f), V>, "mapfold: a combiner must return the type that it takes");
    return is_combiner_v<decltype(f), V>;
}

template <auto f, class V>
std::string how_checked() {
    return "types checked";
}

} // namespace mapfold::detail
