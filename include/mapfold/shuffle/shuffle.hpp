#pragma once

#include <mapfold/shuffle/sample.hpp>

#include <memory>
#include <mutex>

namespace mapfold::detail {

/// Takes records from several threads and deals them into ranges of keys, each small enough to sort in the
/// cache.
class Shuffle {
public:
    /// `bytes` is a guess at how much will come. `takers` is how many shuffles may be starting at this
    /// moment.
    Shuffle(Workspace& workspace, std::size_t threads, std::uint64_t bytes, std::size_t takers = 1)
        : workspace_(&workspace), expected_bytes_(bytes), takers_(takers), reservation_(workspace),
          files_(Router::most_ranges, takers), writers_(threads) {}

    /// Lets the shuffle hold no more than this in memory for each thread.
    void limit(std::uint64_t bytes) { most_per_thread_ = bytes; }

    /// Cuts the ranges to suit `pile`. False if nothing can cut it.
    [[gnu::cold]] bool fit_to(const Pile& pile, Cut how) {
        Sample sample(pile, how, range_count(), workspace_->budget);
        if (!sample.diversify(pile, *workspace_)) {
            return false;
        }
        router_ = sample.router();
        has_router_ = true;
        return true;
    }

    /// Returns how many records there were. For one `thread`, `order` never falls.
    [[gnu::noinline]] std::size_t add(std::size_t thread, std::uint64_t order, std::string_view records) {
        std::unique_ptr<Scatter>& writer = writers_[thread];
        if (!writer) {
            const std::lock_guard lock(mutex_);
            writer = std::make_unique<Scatter>(*workspace_, has_router_ ? router_ : one_range_, files_,
                                               allowance());
        }
        const std::size_t count = writer->add(order, records);
        // The first records wait in one range, until there are enough of them to choose the ranges from.
        if (&writer->router() == &one_range_ && is_ready_to_deal(*writer)) {
            deal(writer);
        }
        return count;
    }

    [[nodiscard]] std::size_t largest_record() const {
        std::size_t largest = 0;
        for (const auto& writer : writers_) {
            largest = std::max(largest, writer ? writer->largest_record() : 0);
        }
        return largest;
    }

    /// Ends the writing. Returns the piles that are not empty, in key order; they refer to this shuffle.
    [[gnu::cold]] std::vector<Pile> finish() {
        std::erase(writers_, nullptr);
        std::size_t memory = 0;
        bool spilled = false;
        for (auto& writer : writers_) {
            if (has_router_ && &writer->router() == &one_range_) {
                deal(writer);
            }
            writer->close();
            memory += writer->memory();
            spilled |= writer->has_spilled();
        }
        // What is left in memory after a spill is a small part of the whole, and the next step needs the
        // room.
        const bool stays = !spilled && memory <= reservation_.bytes();
        for (auto& writer : writers_) {
            if (!stays) {
                writer->evacuate();
            }
        }
        reservation_.keep(stays ? memory : 0);

        std::vector<Pile> piles;
        for (std::size_t range = 0; range < router_.ranges(); ++range) {
            Pile pile{.writers = {},
                      .range = range,
                      .shared_bytes = router_.shared_bytes(range),
                      .file = files_.files[range / files_.width]};
            for (const auto& writer : writers_) {
                pile.add(*writer);
            }
            if (pile.records != 0) {
                piles.push_back(std::move(pile));
            }
        }
        // Its splitters are whole keys, which may be long.
        router_ = {};
        files_.files.fill(nullptr);
        return piles;
    }

private:
    /// The memory for each thread, reserved when it is first needed: an earlier round may free some until
    /// then.
    std::size_t allowance() {
        if (allowance_ == 0) {
            const std::size_t threads = writers_.size();
            const std::size_t wanted = std::min(most_per_thread_, workspace_->budget.pool()) * threads;
            allowance_ =
                std::max(reservation_.take(wanted, takers_) / threads, workspace_->budget.least_blocks());
        }
        return allowance_;
    }

    std::size_t range_count() {
        const std::uint64_t ideal_bytes = std::min(256 * kibibyte, workspace_->budget.sorting() / 16);
        const std::uint64_t wanted = std::min({expected_bytes_ / ideal_bytes, allowance() / (4 * kibibyte),
                                               std::uint64_t{Router::most_ranges}});
        return std::bit_floor(std::max<std::size_t>(wanted, 16));
    }

    [[nodiscard]] bool is_ready_to_deal(const Scatter& writer) const {
        const std::size_t most = workspace_->budget.sorting();
        const bool has_sample = writer.records() >= 4 * Router::most_ranges;
        return writer.bytes() > (has_sample ? std::min(mebibyte, most / 4) : most);
    }

    /// Replaces a writer that has one range by one that has them all.
    [[gnu::cold]] void deal(std::unique_ptr<Scatter>& writer) {
        writer->close();
        Pile waiting;
        waiting.add(*writer);
        if (const std::lock_guard lock(mutex_); !has_router_) {
            router_ = Sample(waiting, Cut::by_group, range_count(), workspace_->budget).router();
            has_router_ = true;
        }
        auto dealt = std::make_unique<Scatter>(*workspace_, router_, files_, allowance_);
        Buffer segment;
        for (PileReader reader(waiting); !reader.done();) {
            const std::uint64_t order = reader.header().order;
            reader.read(segment, 1);
            dealt->add(order, segment.view());
        }
        writer = std::move(dealt);
    }

    Workspace* workspace_;
    std::uint64_t expected_bytes_;
    std::uint64_t most_per_thread_ = unlimited;
    std::size_t takers_;
    Reservation reservation_;
    SpillFiles files_;
    std::size_t allowance_ = 0;
    std::mutex mutex_;
    const Router one_range_;
    Router router_;
    bool has_router_ = false;
    std::vector<std::unique_ptr<Scatter>> writers_;
};

} // namespace mapfold::detail
