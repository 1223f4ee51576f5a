// From a pile to sorted groups of records, whatever its size.
#pragma once

#include <mapfold/shuffle/split.hpp>

namespace mapfold::detail {

/// Whole groups in key order, in a padded buffer: either records with a sorted list of them, or one large
/// group whose records lie in order.
struct Groups {
    /// Of a record: its index in the list, or its offset in a large group.
    using Place = std::uint64_t;

    std::string_view records;
    /// Null for a large group.
    const SortItem* items;
    /// Where each group starts, and then where the last one ends.
    std::span<const Place> starts;
    std::uint64_t record_count;
    const Workspace* workspace;
    /// Set if the records are a file's pages.
    const Pages* mapped = nullptr;

    [[nodiscard, gnu::always_inline]] const char* at(Place place) const {
        return records.data() + (items != nullptr ? offset_of(items[place]) : place);
    }

    /// A walk through here heeds a stop, and keeps little of a mapped file resident.
    [[nodiscard, gnu::always_inline]] Place after(Place place) const {
        if (items != nullptr) [[likely]] {
            __builtin_prefetch(at(place + 16));
            return pause_between(place, place + 1, 64 * kibibyte);
        }
        return pause_between(place, static_cast<Place>(Record(at(place)).end() - records.data()), mebibyte);
    }

    /// How many records the group at `start` has.
    [[nodiscard]] std::uint64_t size(const Place* start) const {
        return items != nullptr ? start[1] - start[0] : record_count;
    }

    /// Calls `f(bytes)` for each record of the places from `first` up to `end`.
    void for_each(Place first, Place end, auto f) const {
        for (Place place = first; place != end; place = after(place)) {
            f(std::string_view(at(place), Record(at(place)).end()));
        }
    }
    void for_each(auto f) const { for_each(starts.front(), starts.back(), f); }

private:
    [[nodiscard, gnu::always_inline]] Place pause_between(Place place, Place next, Place interval) const {
        if ((place ^ next) >= interval) [[unlikely]] {
            pause(workspace, mapped);
        }
        return next;
    }

    [[gnu::noinline]] static void pause(const Workspace* workspace, const Pages* mapped) {
        workspace->check_stop();
        if (mapped != nullptr) {
            mapped->evict();
        }
    }
};

/// A group too large to sort in one piece, put together in memory if there is room and otherwise in a file.
/// Either way the reducer sees one buffer, so the views that it keeps stay valid.
class LargeGroup {
public:
    LargeGroup(Workspace& workspace, std::uint64_t bytes) : workspace_(&workspace), reservation_(workspace) {
        if (reservation_.take(bytes, workspace.budget.threads) == bytes) {
            pages_ = Pages(bytes + padding);
        } else {
            reservation_.keep(0);
            file_ = workspace.temporary_file();
        }
    }

    void append(std::string_view records) {
        workspace_->check_stop();
        if (file_.is_open()) {
            file_.write(records);
            workspace_->bytes_spilled += records.size();
        } else {
            records.copy(pages_.data() + size_, records.size());
        }
        size_ += records.size();
    }

    Groups finish(std::uint64_t records) {
        if (file_.is_open()) {
            file_.write(std::string(padding, '\0'));
            pages_ = Pages(file_, size_ + padding);
        }
        starts_[1] = size_;
        return {{pages_.data(), size_},
                nullptr,
                starts_,
                records,
                workspace_,
                file_.is_open() ? &pages_ : nullptr};
    }

private:
    Workspace* workspace_;
    Reservation reservation_;
    File file_;
    Pages pages_;
    std::size_t size_ = 0;
    Groups::Place starts_[2]{};
};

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
            Buffer batch;
            cut_to_fit(piece, Cut::by_key, [&](const Pile& keys) {
                if (!fits(keys)) {
                    // They are all one key, so input order is sorted order.
                    for (PileReader reader(keys); reader.read(batch, batch_bytes); batch.clear()) {
                        group.append(batch.view());
                    }
                    return;
                }
                sorted(keys).for_each([&](std::string_view record) {
                    batch.append(record);
                    if (batch.size() >= batch_bytes) {
                        group.append(batch.view());
                        batch.clear();
                    }
                });
                group.append(batch.view());
                batch.clear();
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
