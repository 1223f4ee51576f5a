#pragma once

#include <mapfold/laws/fold.hpp>

namespace mapfold::detail {

template <auto f, class V>
void try_on_values(std::span<const V> /*values*/) {}

} // namespace mapfold::detail
