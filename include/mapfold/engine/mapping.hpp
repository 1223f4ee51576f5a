// The map phase: every worker takes pieces of one input, and sends their records to `make_sink(its intake)`.
#pragma once

#include <mapfold/engine/rejects.hpp>
#include <mapfold/engine/slicer.hpp>
#include <mapfold/io/text_input.hpp>
#include <mapfold/pipeline/streams.hpp>

namespace mapfold::detail {

/// Calls `scan` until it returns, passing over the bad records that the run allows. `cursor` describes them.
void scan_past_bad_records(Rejects& rejects, Worker& worker, Intake& intake, const auto& cursor, auto scan) {
    for (;;) {
        try {
            return scan();
        } catch (...) {
            if (!rejects.skip(worker, cursor.text())) {
                const std::string text =
                    cursor.text().empty() ? "" : joined({": \"", printable(cursor.text(), 200), "\""});
                rethrow_at(cursor.place(), text + rejects.note());
            }
            intake.retract();
        }
    }
}

inline std::uint64_t known_size(const std::vector<InputFile>& files) {
    std::uint64_t bytes = 0;
    for (const InputFile& file : files) {
        bytes += file.size;
    }
    return bytes;
}

template <class S>
struct FileCursor : TextInput<S>::Cursor {
    using TextInput<S>::Cursor::Cursor;
    [[nodiscard, gnu::cold]] std::string place() const {
        return joined({this->file().name(), ":", std::to_string(this->line())});
    }
};

template <InputStream Stream>
void map_input(Execution& run, Rejects& rejects, const Stream& stream, const std::vector<InputFile>& files,
               Inlet& inlet, auto make_sink) {
    using S = std::remove_cvref_t<decltype(*stream.source)>;
    const Budget& budget = run.workspace.budget;
    TextInput<S> input(*stream.source, files,
                       {.split_size = run.options.split_size,
                        .buffer_bytes = budget.input(),
                        .record_limit = budget.record(),
                        .usual_record = budget.usual_record(),
                        .threads = budget.threads,
                        .encoding = run.options.encoding,
                        .stop = run.options.stop});
    const std::uint64_t phase = run.next_phase();
    run.team.run(known_size(files) > large_work || run.options.split_size != 0, [&](Worker& worker) {
        Intake& intake = inlet.open(worker);
        intake.hold_emits(run.options.skip_bad != 0);
        auto sink = make_sink(intake);
        FileCursor<S> cursor(input, &worker.large_turn);
        Context context;
        context.follow(cursor);
        std::uint64_t records = 0;
        std::uint64_t bytes = 0;
        const auto load_next = [&] {
            try {
                return cursor.next();
            } catch (...) {
                worker.order = phase + cursor.order();
                throw;
            }
        };
        while (load_next() && run.team.begin(worker, phase + cursor.order())) {
            intake.begin(worker.order);
            scan_past_bad_records(rejects, worker, intake, cursor, [&] {
                cursor.scan([&](const auto&... fields) __attribute__((always_inline)) {
                    sink(context, fields...);
                    intake.accept();
                    ++records;
                });
            });
            intake.end();
            bytes += cursor.bytes();
            run.advance(cursor.bytes());
            if (worker.large_turn) {
                cursor.shrink();
                worker.end_large_turn();
            }
        }
        intake.hold_emits(false);
        run.tally(context, records, bytes);
    });
}

template <InputStream Stream, class Range>
void map_input(Execution& run, Rejects& rejects, const Stream& stream, std::reference_wrapper<Range> range,
               Inlet& inlet, auto make_sink) {
    Slicer<Range> slicer(range, run.options, run.team.size());
    const std::uint64_t phase = run.next_phase();
    run.team.run(slicer.is_large() || run.options.split_size != 0, [&](Worker& worker) {
        Intake& intake = inlet.open(worker);
        intake.hold_emits(run.options.skip_bad != 0);
        auto sink = make_sink(intake);
        Context context;
        std::uint64_t records = 0;
        for (typename Slicer<Range>::Slice slice;
             slicer.next(slice) && run.team.begin(worker, phase + slice.first);) {
            intake.begin(worker.order);
            std::size_t next = 0;
            scan_past_bad_records(rejects, worker, intake, slice, [&] {
                while (next < slice.size) {
                    slice.at = next++;
                    context.set_index(slice.first + slice.at);
                    stream.pass(slice.current(), context, sink);
                    intake.accept();
                    ++records;
                }
            });
            intake.end();
            worker.end_large_turn();
            run.advance(0);
        }
        intake.hold_emits(false);
        run.tally(context, records);
    });
}

} // namespace mapfold::detail
