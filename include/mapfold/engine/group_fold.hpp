// Combining on the reduce side.
#pragma once

#include <mapfold/engine/large_state.hpp>
#include <mapfold/engine/record_codec.hpp>
#include <mapfold/laws/audit.hpp>
#include <mapfold/record/heap_bytes.hpp>
#include <mapfold/shuffle/groups.hpp>

#include <memory>

namespace mapfold::detail {

template <class Combiners>
inline constexpr bool needs_order = false;
template <auto... f>
inline constexpr bool needs_order<CombineStage<f...>> = !(is_commutative<f> && ...);

/// An audit takes in all of a round's combiners, so one that is taken on trust rules it out.
template <class Combiners>
inline constexpr bool can_be_audited = false;
template <auto... f>
inline constexpr bool can_be_audited<CombineStage<f...>> = (needs_trial<f> || ...) && !(is_assumed<f> || ...);

/// What a fold does besides the plain loop.
enum class FoldCheck : std::uint8_t {
    none,
    /// On a cluster: it fails if another grouping gives another answer.
    audit,
    /// For `verify`: it returns the answer of another grouping.
    regroup
};

/// Folds one key's records in turn: the mapper's values, and states from the map side. Where order counts
/// and there is one machine, only the first can be a state, so the fold is a plain loop's.
template <class S>
class GroupFold {
    using Place = Groups::Place;
    using Fold = typename S::Fold;
    using State = typename Fold::State;

public:
    GroupFold(Workspace& workspace, const Groups& groups) : groups_(&groups), workspace_(&workspace) {}

    [[gnu::always_inline]] typename S::Value result(Place first, Place end, FoldCheck check) {
        // Only users' combiners can depend on the grouping.
        if constexpr (needs_order<typename S::Combiners> || any_needs_trial<typename S::Combiners>) {
            if (check != FoldCheck::none) [[unlikely]] {
                return finish(check == FoldCheck::audit ? audited(first, end) : regrouped(first, end));
            }
        }
        return finish(fold(first, end));
    }

    /// The audited state, unless it grows large.
    std::optional<State> for_peers(Place first, Place end) {
        gives_up_ = true;
        std::optional<State> state = audited(first, end);
        return large_ ? std::nullopt : std::move(state);
    }

private:
    [[gnu::always_inline]] typename S::Value finish(State&& state) {
        typename S::Value value = Fold::finish(std::move(state));
        if constexpr (!std::is_trivially_destructible_v<State>) {
            large_.reset();
        }
        return value;
    }

    [[gnu::always_inline]] State fold(Place at, Place end) {
        const Groups groups = *groups_;
        StringArena unused;
        const Record first(groups.at(at));
        State state = first.is_partial() ? Packed::decode<State>(first.value(), unused)
                                         : Fold::lift(RecordCodec<S>::value(first, unused));
        [[maybe_unused]] const std::size_t watch_interval = workspace_->large_heap / 8;
        [[maybe_unused]] std::size_t unwatched_bytes = first.value().size();
        while ((at = groups.after(at)) != end) {
            const Record record(groups.at(at));
            if constexpr (!std::is_trivially_destructible_v<State>) {
                unwatched_bytes += static_cast<std::size_t>(record.end() - groups.at(at));
                if (unwatched_bytes > watch_interval) [[unlikely]] {
                    unwatched_bytes = 0;
                    if (!make_room(heap_bytes(state))) {
                        break;
                    }
                }
            }
            if (record.is_partial()) {
                Fold::merge(state, Packed::decode<State>(record.value(), unused));
            } else {
                Fold::add(state, RecordCodec<S>::value(record, unused));
            }
        }
        return state;
    }

    /// False if the fold should be given up.
    bool make_room(std::size_t heap) {
        if (large_) {
            large_->make_room(heap);
        } else if (heap > workspace_->large_heap) {
            large_ = std::make_unique<LargeState>(*workspace_);
        }
        return !(large_ && gives_up_);
    }

    /// One copy of the loop for all the rare callers.
    [[gnu::noinline]] State fold_part(Place first, Place end) { return fold(first, end); }

    /// Where about `share` of the places lie before, and at least one. `end` if there is only one.
    [[nodiscard]] Place cut(Place first, Place end, Place share) const {
        Place at = groups_->after(first);
        while (at != end && at - first < (end - first) / share && groups_->after(at) != end) {
            at = groups_->after(at);
        }
        return at;
    }

    State regrouped(Place first, Place end) {
        const Place middle = cut(first, end, 3);
        State state = fold_part(first, middle);
        if (middle != end) {
            State other = fold_part(middle, end);
            if constexpr (!needs_order<typename S::Combiners>) {
                std::swap(state, other);
            }
            Fold::merge(state, std::move(other));
        }
        return state;
    }

    State audited(Place first, Place end) {
        State whole = fold_part(first, end);
        if constexpr (can_be_audited<typename S::Combiners>) {
            // Runs of unequal size: the mean of the means of equal runs is the true mean.
            const Place second = cut(first, end, 6);
            const Place third = second == end ? end : cut(second, end, 3);
            // An audit holds several copies of the state.
            if (third != end && !large_ && heap_bytes(whole) <= 256 * kibibyte) {
                laws::audit<Fold>(whole, [&](std::size_t from, std::size_t to) {
                    const Place cuts[] = {first, second, third, end};
                    return fold_part(cuts[from], cuts[to]);
                });
            }
        }
        return whole;
    }

    const Groups* groups_;
    Workspace* workspace_;
    std::unique_ptr<LargeState> large_;
    bool gives_up_ = false;
};

} // namespace mapfold::detail
