// From a range to sorted groups of records, whatever its size.
#pragma once

#include <mapfold/shuffle/large_group.hpp>
#include <mapfold/shuffle/split.hpp>

#include <optional>

namespace mapfold::detail {

MAPFOLD_BEGIN_COLD
/// One thread's means of sorting ranges.
class Grouper {
public:
    using Visit = FunctionRef<void(const Groups&)>;

    explicit Grouper(Workspace& workspace) : workspace_(&workspace) {}

    /// Visits all the groups of `key_range`, in order, in one or more calls.
    void visit(const KeyRange& key_range, Visit visit_groups) {
        const auto show = [&](const Groups& groups) {
            const PaddedRegion region(groups.records);
            visit_groups(groups);
        };
        cut_to_fit(key_range, Cut::by_group, [&](const KeyRange& piece) {
            if (fits(piece)) {
                return show(sorted(piece));
            }
            LargeGroup group(*workspace_, piece.bytes);
            cut_to_fit(piece, Cut::by_key, [&](const KeyRange& keys) {
                if (fits(keys)) {
                    return group.append(sorted(keys));
                }
                // They are all one key, so input order is sorted order.
                Buffer segment;
                for (RangeReader reader(keys); !reader.done(); workspace_->check_stop()) {
                    group.append(reader.next(segment));
                }
            });
            show(group.finish(piece.records));
        });
    }

private:
    static std::uint64_t scratch_bytes(const KeyRange& key_range) {
        return Sorter::scratch_items(key_range.records) * sizeof(SortItem);
    }
    static std::uint64_t room_needed(const KeyRange& key_range) {
        return scratch_bytes(key_range) + key_range.bytes + padding;
    }
    [[nodiscard]] bool fits(const KeyRange& key_range) const {
        return room_needed(key_range) <= workspace_->budget.sorting();
    }

    /// Calls `f` with pieces that fit, or that `how` cannot cut.
    void cut_to_fit(const KeyRange& key_range, Cut how, FunctionRef<void(const KeyRange&)> f) {
        workspace_->check_stop();
        if (fits(key_range)) {
            return f(key_range);
        }
        if (room_.size() > workspace_->budget.sorting() / 2) {
            room_ = {}; // the pieces will need far less
        }
        KeyRanges pieces;
        if (WorkerPool alone(1); !split(key_range, how, *workspace_, alone, pieces)) {
            return f(key_range);
        }
        for (const KeyRange& piece : pieces.list) {
            cut_to_fit(piece, how, f);
        }
    }

    Groups sorted(const KeyRange& key_range) {
        if (room_needed(key_range) > room_.size()) {
            room_ = {};
            room_ = Region(std::min<std::uint64_t>(2 * room_needed(key_range), workspace_->budget.sorting()));
        }
        char* const records = room_.data() + scratch_bytes(key_range);
        RangeReader(key_range).read_all(records);
        const Sorter sorter(records, key_range.records, key_range.shared_bytes,
                            reinterpret_cast<SortItem*>(room_.data()));
        return {{records, key_range.bytes},
                sorter.items().data(),
                sorter.starts(),
                key_range.records,
                workspace_};
    }

    Workspace* workspace_;
    /// A range and the scratch space of its sort.
    Region room_;
};
MAPFOLD_END_COLD

/// Calls `f(range, groups)` for all the groups of `ranges`, on any thread.
template <class...>
void visit_all(const KeyRanges& ranges, Workspace& workspace, WorkerPool& pool,
               FunctionRef<void(std::size_t, const Groups&)> f) {
    std::vector<std::optional<Grouper>> groupers(pool.size());
    pool.for_each(ranges.list.size(), ranges.bytes() > large_work, [&](Worker& worker, std::size_t range) {
        std::optional<Grouper>& mine = groupers[worker.index];
        (mine ? *mine : mine.emplace(workspace)).visit(ranges.list[range], [&](const Groups& groups) {
            f(range, groups);
        });
    });
}

} // namespace mapfold::detail
