// Cutting again the piles that came out too large, as they do when the first keys are unlike the rest.
#pragma once

#include <mapfold/shuffle/shuffle.hpp>
#include <mapfold/shuffle/team.hpp>

namespace mapfold::detail {

/// Piles in key order, and the shuffles that hold their records.
struct Piles {
    std::vector<std::unique_ptr<Shuffle>> owners;
    std::vector<Pile> piles;

    [[nodiscard]] std::uint64_t bytes() const {
        std::uint64_t total = 0;
        for (const Pile& pile : piles) {
            total += pile.bytes;
        }
        return total;
    }

    /// Ends the writing of `shuffle`, and appends its piles.
    void append(std::unique_ptr<Shuffle> shuffle, std::size_t shared_bytes = 0) {
        for (Pile& pile : shuffle->finish()) {
            pile.shared_bytes = std::max(pile.shared_bytes, shared_bytes);
            piles.push_back(std::move(pile));
        }
        owners.push_back(std::move(shuffle));
    }
};

/// Less work than this does not repay starting threads.
inline constexpr std::uint64_t large_work = 256 * kibibyte;

/// Appends two or more piles that hold the records of `pile`. False if they all agree in what `how` looks at.
[[gnu::cold]] inline bool split(const Pile& pile, Cut how, Workspace& workspace, Team& team, Piles& into) {
    if (how == Cut::by_group && pile.is_one_group) {
        return false;
    }
    auto shuffle =
        std::make_unique<Shuffle>(workspace, team.size(), pile.bytes, workspace.budget.threads / team.size());
    shuffle->limit(2 * pile.bytes + 32 * mebibyte);
    if (!shuffle->fit_to(pile, how)) {
        return false;
    }
    PileReader reader(pile);
    std::mutex mutex;
    std::uint64_t batches = 0;
    // Each batch ends a segment in every range, so it should be large.
    const std::size_t batch_size = workspace.budget.sorting() / 8;
    team.run(true, [&](Worker& worker) {
        Buffer batch;
        for (;; workspace.check_stop()) {
            std::unique_lock lock(mutex);
            const std::uint64_t order = batches++;
            if (!team.begin(worker, order) || !reader.read(batch, batch_size)) {
                return;
            }
            lock.unlock();
            shuffle->add(worker.index, order, batch.view());
        }
    });
    into.append(std::move(shuffle), pile.shared_bytes);
    return true;
}

/// Splits, with the whole team, each pile that would keep one thread busy while the others wait.
[[gnu::cold]] inline Piles balanced(std::unique_ptr<Shuffle> shuffle, Workspace& workspace, Team& team) {
    team.limit(workspace.budget.threads_for(shuffle->largest_record()));
    Piles all;
    all.append(std::move(shuffle));
    const std::uint64_t limit = std::max(all.bytes() / team.size() / 8, 2 * large_work);
    for (bool again = team.size() > 1; std::exchange(again, false);) {
        for (Pile& pile : std::exchange(all.piles, {})) {
            if (pile.bytes > limit && split(pile, Cut::by_group, workspace, team, all)) {
                again = true;
            } else {
                pile.is_one_group = pile.bytes > limit;
                all.piles.push_back(std::move(pile));
            }
        }
    }
    return all;
}

} // namespace mapfold::detail
