#pragma once

#include <mapfold/engine/stats.hpp>
#include <mapfold/linkage.hpp>

namespace mapfold::detail {

MAPFOLD_CORE void add_count(Counts& counts, std::string_view name, std::uint64_t count) {
    auto place = counts.begin();
    while (place != counts.end() && place->first < name) {
        ++place;
    }
    if (place == counts.end() || place->first != name) {
        place = counts.emplace(place, name, 0);
    }
    add_to_counter(name, place->second, static_cast<std::int64_t>(count));
}

MAPFOLD_CORE void add_counts(Counts& counts, const Counts& more) {
    for (const auto& [name, count] : more) {
        add_count(counts, name, static_cast<std::uint64_t>(count));
    }
}

} // namespace mapfold::detail
