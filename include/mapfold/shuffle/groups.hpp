// From a pile to sorted groups of records, whatever its size.
#pragma once

#include <mapfold/shuffle/split.hpp>

namespace mapfold::detail {

/// Whole groups in key order, end to end in a padded buffer.
struct Groups {
    /// Where a group starts: its first byte, and how many records precede it.
    struct Start {
        const char* at;
        std::uint64_t index;
    };

    /// One more than there are groups: the last is the end.
    std::span<const Start> starts;
    const Workspace* workspace;
    /// Set if the records are a file's pages.
    const Pages* mapped = nullptr;

    [[nodiscard]] std::string_view bytes() const { return {starts.front().at, starts.back().at}; }

    /// The record after the one at `at`. A walk through here keeps little of a mapped file resident.
    [[gnu::always_inline]] const char* after(const char* at) const {
        const char* const next = Record(at).end();
        if ((std::bit_cast<std::uintptr_t>(at) ^ std::bit_cast<std::uintptr_t>(next)) >= mebibyte)
            [[unlikely]] {
            pause();
        }
        return next;
    }

private:
    [[gnu::noinline]] void pause() const {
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
        starts_ = {{{pages_.data(), 0}, {pages_.data() + size_, records}}};
        return {starts_, workspace_, file_.is_open() ? &pages_ : nullptr};
    }

private:
    Workspace* workspace_;
    Reservation reservation_;
    File file_;
    Pages pages_;
    std::size_t size_ = 0;
    std::array<Groups::Start, 2> starts_{};
};

/// One thread's means of sorting piles.
class Grouper {
public:
    using Visit = std::function<void(const Groups&)>;

    explicit Grouper(Workspace& workspace) : workspace_(&workspace) {}

    /// Visits all the groups of `pile`, in order, in one or more calls.
    [[gnu::noinline]] void visit(const Pile& pile, const Visit& visit_groups) {
        const auto show = [&](const Groups& groups) {
            const PaddedRegion region(groups.bytes());
            visit_groups(groups);
        };
        cut_to_fit(pile, Cut::by_group, [&](const Pile& piece) {
            if (fits(piece)) {
                return show(sorted(piece));
            }
            LargeGroup group(*workspace_, piece.bytes);
            cut_to_fit(piece, Cut::by_key, [&](const Pile& keys) {
                if (fits(keys)) {
                    return group.append(sorted(keys).bytes());
                }
                // They are all one key, so input order is sorted order.
                for (PileReader reader(keys); reader.read(unsorted_, batch_bytes);) {
                    group.append(unsorted_.view());
                }
            });
            show(group.finish(piece.records));
        });
    }

private:
    [[nodiscard]] bool fits(const Pile& pile) const {
        return 2 * pile.bytes + Sorter::bytes_per_record * pile.records <= workspace_->budget.sorting();
    }

    /// Calls `f` with pieces that fit, or that `how` cannot cut.
    [[gnu::noinline]] void cut_to_fit(const Pile& pile, Cut how, const std::function<void(const Pile&)>& f) {
        workspace_->check_stop();
        Piles pieces;
        if (Team alone(1); fits(pile) || !split(pile, how, *workspace_, alone, pieces)) {
            return f(pile);
        }
        for (const Pile& piece : pieces.piles) {
            cut_to_fit(piece, how, f);
        }
    }

    [[gnu::noinline]] Groups sorted(const Pile& pile) {
        unsorted_.as_array<char>(pile.bytes);
        PileReader(pile).read(unsorted_, pile.bytes);
        const char* const records = unsorted_.data();
        const auto order = sorter_.sort(unsorted_.view(), pile.records, pile.shared_bytes);
        const auto [for_records, for_starts] = sorter_.spare();
        char* out = for_records.as_array<char>(pile.bytes);
        auto* const starts = for_starts.as_array<Groups::Start>(pile.records + 1);

        // Where a group ends cannot be predicted, so each record writes a start and only a new group keeps
        // it.
        starts[0] = {out, 0};
        std::size_t groups = 1;
        const auto unshared = [shared = pile.shared_bytes](std::string_view group) {
            group.remove_prefix(std::min(shared, group.size()));
            return group;
        };
        std::string_view previous = unshared(Record(records + order[0]).group());
        for (std::size_t i = 0; i < order.size(); ++i) {
            const char* const start = records + order[i];
            const Record record(start);
            const std::string_view group = unshared(record.group());
            starts[groups] = {out, i};
            groups += static_cast<std::size_t>(!same_key(std::exchange(previous, group), group));
            out = copy_padded(out, start, static_cast<std::size_t>(record.end() - start));
        }
        starts[groups] = {out, order.size()};
        return {{starts, groups + 1}, workspace_};
    }

    Workspace* workspace_;
    Sorter sorter_;
    Buffer unsorted_;
};

} // namespace mapfold::detail
