// The reduce phase.
#pragma once

#include <mapfold/engine/group_reader.hpp>

namespace mapfold::detail {

/// A round's piles, which the workers take in key order.
class PileQueue {
public:
    PileQueue(Execution& run, Piles& piles)
        : run_(&run), piles_(&piles.piles), phase_(run.next_phase()), is_large_(piles.bytes() > large_work) {
        if (Progress* const progress = run.options.progress) {
            progress->ranges_total += piles.piles.size();
        }
    }

    /// Runs `body` on each worker. It should call `drain`.
    void run(const Team::Body& body) { run_->team.run(is_large_ && piles_->size() > 1, body); }

    /// Takes piles until there are none, and visits each one's groups between `begin` and `end`.
    [[gnu::noinline]] void drain(Worker& worker, Receiver& receiver, const Grouper::Visit& visit) {
        Grouper grouper(run_->workspace);
        for (std::size_t i = 0; (i = next_++) < piles_->size() && run_->team.begin(worker, phase_ + i);) {
            try {
                receiver.begin(phase_ + i);
                // Dropping a pile lets its spill file go.
                grouper.visit(std::exchange((*piles_)[i], {}), visit);
                receiver.end();
                worker.end_large_turn();
            } catch (...) {
                receiver.abandon();
                throw;
            }
            if (Progress* const progress = run_->options.progress) {
                ++progress->ranges_done;
            }
        }
    }

private:
    Execution* run_;
    std::vector<Pile>* piles_;
    std::uint64_t phase_;
    bool is_large_;
    std::atomic<std::size_t> next_ = 0;
};

/// The index of the pile that a task of the reduce phase stands for.
inline std::size_t pile_index(std::uint64_t order) {
    return order & ((std::uint64_t{1} << Execution::phase_shift) - 1);
}

/// Reduces every group of `piles`. Each worker sends its pairs to `make_sink(outlet.open(worker))`, and first
/// tells `place(receiver, key, size, first record)` of each group.
template <RoundStream R>
void reduce_piles(Execution& run, const R& round, Piles piles, auto& outlet, auto make_sink, auto place) {
    PileQueue queue(run, piles);
    queue.run([&](Worker& worker) {
        auto& receiver = outlet.open(worker);
        auto reducer = reduce_sink(round, make_sink(receiver));
        Context context;
        queue.drain(worker, receiver, [&](const Groups& groups) {
            GroupReader<typename R::Shape> reader(run, groups);
            for (const Groups::Place* start = groups.starts.data(); start != &groups.starts.back(); ++start) {
                const auto key = reader.open(start);
                try {
                    place(receiver, key, reader.size(), groups.at(*start));
                    reducer(context, key, reader.argument());
                } catch (...) {
                    rethrow_at("key " + describe(key));
                }
                run.workspace.check_stop();
            }
        });
        run.tally(context);
    });
}

} // namespace mapfold::detail
