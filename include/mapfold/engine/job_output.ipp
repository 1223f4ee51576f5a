#pragma once

#include <mapfold/engine/ordered_output.hpp>
#include <mapfold/engine/reducing.hpp>
#include <mapfold/io/part_list.hpp>
#include <mapfold/shuffle/grouper.hpp>

namespace mapfold::detail {

MAPFOLD_CORE WorkerOutput::WorkerOutput(JobOutput& job)
    : records_in(job.run_->parts()), job_(&job), per_route_(job.parts_->per_route()),
      usual_record_(job.run_->workspace.budget.usual_record()) {}

MAPFOLD_OPTIONAL std::size_t WorkerOutput::find_part() {
    std::size_t part = 0;
    keeping_failure([&] { part = find_keyed_part(*job_->parts_, part_key_.end_with(part_in(0))); });
    return part;
}

MAPFOLD_OPTIONAL std::size_t WorkerOutput::memory_for_parts() const {
    return job_->run_->workspace.budget.output();
}

MAPFOLD_CORE void WorkerOutput::make_way(std::size_t part, std::size_t size) {
    if (size > usual_record_) {
        job_->ordered_->await_turn(order_); // so that the threads do not each hold one
    }
    if (part != piece_.part) {
        end_piece();
        piece_.part = part;
        parts_seen_ = std::max(parts_seen_, part + 1);
    }
}

MAPFOLD_CORE void WorkerOutput::end_piece() {
    if (piece_.records != 0) {
        batch_.pieces.push_back({piece_.part, batch_.bytes.size(), std::exchange(piece_.records, 0)});
        full_ -= std::min(full_, sizeof(Batch::Piece));
    }
}

MAPFOLD_CORE void WorkerOutput::overflow() {
    if (!holds_emits_) {
        return submit(false);
    }
    const std::size_t held = batch_.bytes.size() - accepted_.piece.end
        + (batch_.pieces.size() - accepted_.pieces) * sizeof(Batch::Piece);
    if (const std::size_t limit = job_->run_->workspace.budget.record(); held > 2 * limit) {
        refuse_emits(limit);
    }
    make_way(piece_.part, held);
}

MAPFOLD_CORE void WorkerOutput::keep() {
    if (batch_.bytes.size() > full_) {
        submit(false);
    }
    accepted_ = {batch_.pieces.size(), {piece_.part, batch_.bytes.size(), piece_.records}, records_begun_};
}

MAPFOLD_CORE void WorkerOutput::retract() {
    batch_.pieces.resize(accepted_.pieces);
    batch_.bytes.truncate(accepted_.piece.end);
    piece_ = accepted_.piece;
    records_begun_ = accepted_.records_begun;
}

/// Leaves one piece for each part, so that the one thread that appends has little to do.
MAPFOLD_CORE void WorkerOutput::gather_parts() {
    std::vector<Batch::Piece> whole(parts_seen_);
    for (std::size_t start = 0; const Batch::Piece& piece : batch_.pieces) {
        whole[piece.part].part = piece.part;
        whole[piece.part].end += piece.end - std::exchange(start, piece.end);
        whole[piece.part].records += piece.records;
    }
    for (std::size_t start = 0; Batch::Piece & part : whole) {
        start += std::exchange(part.end, start);
    }
    char* const out = spare_.as_array<char>(batch_.bytes.size());
    for (std::size_t start = 0; const Batch::Piece& piece : batch_.pieces) {
        std::memcpy(out + whole[piece.part].end, batch_.bytes.data() + start, piece.end - start);
        whole[piece.part].end += piece.end - std::exchange(start, piece.end);
    }
    spare_.commit(out + batch_.bytes.size());
    std::swap(batch_.bytes, spare_);
    std::erase_if(whole, [](const Batch::Piece& part) { return part.records == 0; });
    batch_.pieces.assign(whole.begin(), whole.end());
}

MAPFOLD_BEGIN_COLD
MAPFOLD_CORE void WorkerOutput::submit(bool ends_task) {
    keeping_failure([&] {
        try {
            end_piece();
            for (const Batch::Piece& piece : batch_.pieces) {
                records_begun_ -= piece.records;
            }
            if (records_begun_ != 0) {
                throw Error("a record could not be written in this format, and the job caught the error");
            }
            // `verify` compares its runs in key order, across the parts.
            if (!job_->run_->options.verify && batch_.bytes.size() <= job_->run_->workspace.budget.output()
                && batch_.pieces.size() > 2 * parts_seen_) {
                gather_parts();
            }
            batch_.order = order_;
            batch_.ends_task = ends_task;
            job_->ordered_->submit(batch_);
            job_->run_->workspace.check_stop();
        } catch (...) {
            abandon();
            throw;
        }
    });
    begin_batch();
}

MAPFOLD_CORE void WorkerOutput::begin(std::uint64_t order) {
    job_->ordered_->begin_task();
    order_ = order;
    rank = job_->ranks.empty() ? 0 : job_->ranks[range_index(order)];
    begin_batch();
}

MAPFOLD_CORE void WorkerOutput::begin_batch() {
    // Small enough to stay in the cache, unless that would leave each part only a sliver.
    full_ =
        std::min(std::max(128 * kibibyte, parts_seen_ * kibibyte), job_->run_->workspace.budget.output() / 2);
    accepted_ = {.piece = {piece_.part, 0, 0}};
}

MAPFOLD_CORE void WorkerOutput::end() { submit(true); }
MAPFOLD_CORE void WorkerOutput::leave() { job_->ordered_->help_to_the_end(); }
MAPFOLD_CORE void WorkerOutput::abandon() { job_->ordered_->abandon(); }

MAPFOLD_CORE void WorkerOutput::keep_heaviest(std::vector<HeavyKey>& keys, HeavyKey key) {
    const auto is_heavier = [](const HeavyKey& a, const HeavyKey& b) { return a.records > b.records; };
    const auto place = std::upper_bound(keys.begin(), keys.end(), key, is_heavier);
    keys.insert(place, std::move(key));
    if (keys.size() > heavy_keys) {
        keys.pop_back();
    }
}

MAPFOLD_CORE void WorkerOutput::note_heavy(std::string key, std::uint64_t records) {
    keep_heaviest(heaviest, {std::move(key), records, part_in(0)});
    lightest_ = heaviest.size() == heavy_keys ? heaviest.back().records : 1;
}

MAPFOLD_CORE JobOutput::JobOutput(RunState& run, PartList& parts, Destination& destination)
    : run_(&run), parts_(&parts), destination_(&destination), outputs_(run.pool.size()) {
    const Budget& budget = run.workspace.budget;
    const std::size_t held = 2 * run.pool.size() * budget.output();
    // With no shuffle there is memory to spare, and a task may be as large as a row group of Parquet.
    const std::size_t within_task = run.options.reducers == 0 ? std::max(held, budget.memory / 8) : held;
    ordered_ = std::make_unique<OrderedOutput>(
        destination, OrderedOutput::Limits{held, within_task, budget.output() + budget.usual_record()});
}

MAPFOLD_CORE JobOutput::~JobOutput() = default;

MAPFOLD_CORE WorkerOutput& JobOutput::open(const Worker& worker) {
    return outputs_.of(worker, [this] { return new WorkerOutput(*this); });
}

MAPFOLD_OPTIONAL void JobOutput::rank(const KeyRanges& key_ranges, bool combined) {
    ranks.resize(key_ranges.list.size() + 1);
    if (combined) {
        visit_all(key_ranges, run_->workspace, run_->pool, [&](std::size_t range, const Groups& groups) {
            ranks[range + 1] += count_keys(groups, groups.starts.front(), groups.starts.back());
        });
    }
    for (std::size_t i = 1; i < ranks.size(); ++i) {
        ranks[i] += ranks[i - 1] + (combined ? 0 : key_ranges.list[i - 1].records);
    }
}

MAPFOLD_CORE void JobOutput::finish() {
    run_->pool.run(false, [this](Worker& worker) {
        while (run_->pool.begin(worker, 0) && destination_->close_some()) {
            run_->workspace.check_stop();
        }
    });

    RunStats& stats = run_->stats;
    stats.parts = std::vector<PartStats>(parts_->size());
    for (std::size_t part = 0; const OrderedOutput::Load& load : ordered_->loads()) {
        stats.parts[part].records_out = load.records;
        stats.parts[part++].bytes = load.bytes;
        stats.records_out += load.records;
    }
    for (const auto& output : outputs_.all()) {
        if (!output) {
            continue;
        }
        stats.keys_without_field += output->keys_without_field;
        // The parts of `route_by` do not show how the partitioner did.
        if (parts_->is_fixed()) {
            for (std::size_t index = 0; index < output->records_in.size(); ++index) {
                stats.parts[index % parts_->per_route()].records_in += output->records_in[index];
            }
            for (const HeavyKey& key : output->heaviest) {
                WorkerOutput::keep_heaviest(stats.heaviest, key);
            }
        }
    }
}
MAPFOLD_END_COLD

} // namespace mapfold::detail
