// From a pile to sorted groups of records, whatever its size.
#pragma once

#include <mapfold/shuffle/groups.hpp>
#include <mapfold/shuffle/split.hpp>

namespace mapfold::detail {

/// One thread's means of sorting piles.
class Grouper {
public:
    using Visit = std::function<void(const Groups&)>;

    explicit Grouper(Workspace& workspace) : workspace_(&workspace) {}

    /// Visits all the groups of `pile`, in order, in one or more calls.
    [[gnu::noinline]] void visit(const Pile& pile, const Visit& visit_groups) {
        const auto show = [&](const Groups& groups) {
            const PaddedRegion region(groups.records);
            visit_groups(groups);
        };
        cut_to_fit(pile, Cut::by_group, [&](const Pile& piece) {
            if (fits(piece)) {
                return show(sorted(piece));
            }
            LargeGroup group(*workspace_, piece.bytes);
            cut_to_fit(piece, Cut::by_key, [&](const Pile& keys) {
                if (fits(keys)) {
                    return sorted(keys).for_each([&](std::string_view record) { group.append(record); });
                }
                // They are all one key, so input order is sorted order.
                Buffer batch;
                for (PileReader reader(keys); reader.read(batch, batch_bytes);) {
                    workspace_->check_stop();
                    group.append(batch.view());
                }
            });
            show(group.finish(piece.records));
        });
    }

private:
    static std::uint64_t scratch_bytes(const Pile& pile) {
        return Sorter::scratch_items(pile.records) * sizeof(SortItem);
    }
    static std::uint64_t room_needed(const Pile& pile) { return scratch_bytes(pile) + pile.bytes + padding; }
    [[nodiscard]] bool fits(const Pile& pile) const {
        return room_needed(pile) <= workspace_->budget.sorting();
    }

    /// Calls `f` with pieces that fit, or that `how` cannot cut.
    [[gnu::noinline]] void cut_to_fit(const Pile& pile, Cut how, const std::function<void(const Pile&)>& f) {
        workspace_->check_stop();
        if (fits(pile)) {
            return f(pile);
        }
        if (room_.size() > workspace_->budget.sorting() / 2) {
            room_ = {}; // the pieces will need far less
        }
        Piles pieces;
        if (Team alone(1); !split(pile, how, *workspace_, alone, pieces)) {
            return f(pile);
        }
        for (const Pile& piece : pieces.piles) {
            cut_to_fit(piece, how, f);
        }
    }

    [[gnu::noinline]] Groups sorted(const Pile& pile) {
        if (room_needed(pile) > room_.size()) {
            room_ = {};
            room_ = Region(std::min(2 * room_needed(pile), workspace_->budget.sorting()));
        }
        char* const records = room_.data() + scratch_bytes(pile);
        PileReader(pile).read_all(records);
        const Sorter sorter(records, pile.records, pile.shared_bytes,
                            reinterpret_cast<SortItem*>(room_.data()));
        return {{records, pile.bytes}, sorter.items().data(), sorter.starts(), pile.records, workspace_};
    }

    Workspace* workspace_;
    /// A pile and the scratch space of its sort.
    Region room_;
};

} // namespace mapfold::detail
