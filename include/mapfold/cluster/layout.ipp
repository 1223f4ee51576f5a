#pragma once

#include <mapfold/cluster/layout.hpp>
#include <mapfold/linkage.hpp>

namespace mapfold::detail {

MAPFOLD_OPTIONAL void JobLayout::begin_round() { open_.emplace_back(); }

MAPFOLD_OPTIONAL void JobLayout::add_phase(bool maps, std::size_t source, bool guesses_cuts) {
    open_.back().phases.push_back({phase_count_++, maps, source, guesses_cuts, open_.back().tables});
}

MAPFOLD_OPTIONAL std::size_t JobLayout::end_round(Sharing sharing) {
    rounds.push_back({sharing, std::move(open_.back().phases)});
    open_.pop_back();
    return rounds.size() - 1;
}

} // namespace mapfold::detail
