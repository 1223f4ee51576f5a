// The map phase: each worker reads splits of one input, and sends their records to `make_sink(its writer)`.
#pragma once

#include <mapfold/engine/rejects.hpp>
#include <mapfold/engine/slicer.hpp>
#include <mapfold/formats/lines/reader.hpp>
#include <mapfold/io/inputs.hpp>
#include <mapfold/plan/streams.hpp>

namespace mapfold::detail {

/// What a reader can say of the record that it has come to.
class RecordInHand {
public:
    [[nodiscard]] virtual std::string place() const = 0;
    [[nodiscard]] virtual std::string text() const = 0;
    [[nodiscard]] virtual std::uint64_t offset() const = 0;

protected:
    ~RecordInHand() = default;
};

/// One worker's part in mapping an input, but for the loop that needs the job's types.
class MapWorker : public ReadThread {
public:
    Context context;

    /// False once the input is used up. Otherwise the worker makes a reader, and gives it splits until there
    /// is none; that happens early if it has grown large.
    virtual bool wants_reader(Receiver& receiver) = 0;
    virtual const Split* next_split(const RecordInHand& record) = 0;
    [[nodiscard]] virtual const InputFile& file() const = 0;

    /// Called while a record's exception is in flight. Passes over the record, or throws with its place.
    virtual void skip_or_fail() = 0;

protected:
    ~MapWorker() = default;
};

using MapLoop = FunctionRef<void(Worker&, MapWorker&)>;

/// Tells a run of an input's files, before it reads any input.
void expect_files(RunState& run, const FileList& files);

MAPFOLD_OPTIONAL std::unique_ptr<Feed> open_listed(const ListedFile& file, const FeedContext& context);

/// Each runs `loop` on every worker.
void map_queue(RunState& run, Rejects& rejects, SplitQueue& queue, MapLoop loop);
void map_files(RunState& run, Rejects& rejects, const FileList& files, Splitter splitter, bool in_order,
               MapLoop loop);

/// A source's reader, and the split that it has open.
template <class Reader, class ItsSplit>
struct Reading final : RecordInHand {
    Reader reader;
    const ItsSplit* split = nullptr;

    Reading(const auto& source, ReadContext& context)
        requires std::constructible_from<Reader, decltype(source), ReadContext&>
        : reader(source, context) {}
    Reading(const auto& /*source*/, ReadContext& /*context*/) : reader() {}

    [[nodiscard]] std::string place() const override {
        if constexpr (requires { reader.place(); }) {
            return std::string(reader.place());
        }
        return {};
    }

    [[nodiscard]] std::string text() const override {
        if constexpr (requires { reader.text(); }) {
            return std::string(reader.text());
        }
        return {};
    }

    [[nodiscard]] std::uint64_t offset() const override {
        if constexpr (requires { reader.offset(); }) {
            return reader.offset();
        } else if constexpr (std::same_as<ItsSplit, TextSplit>) {
            return split->begin + static_cast<std::uint64_t>(reader.text().data() - split->text.data());
        }
        return split->begin;
    }
};

/// The one map loop. `target.open(worker)` is a `Receiver` that can also take back what a bad record emitted.
template <class Reader, class ItsSplit>
auto map_loop(const RunState& run, const auto& source, auto& target, auto& make_sink) {
    return [&](Worker& worker, MapWorker& mapper) {
        auto& writer = target.open(worker);
        writer.hold_emits(run.options.skip_bad != 0);
        auto sink = make_sink(writer);
        const auto yield = [&](const auto&... fields) __attribute__((always_inline)) {
            sink(mapper.context, fields...);
            writer.accept();
            mapper.context.accept();
        };
        while (mapper.wants_reader(writer)) {
            Reading<Reader, ItsSplit> reading(source, mapper);
            while ((reading.split = static_cast<const ItsSplit*>(mapper.next_split(reading))) != nullptr) {
                reading.reader.open(mapper.file(), *reading.split);
                for (bool is_read = false; !is_read;) {
                    try {
                        reading.reader.read(yield);
                        is_read = true;
                    } catch (...) {
                        mapper.skip_or_fail();
                        writer.retract();
                        mapper.context.retract();
                    }
                }
            }
        }
        writer.hold_emits(false);
        writer.leave();
    };
}

template <InputStream Stream>
void map_input(RunState& run, Rejects& rejects, const Stream& stream, const FileList& files, auto& target,
               auto make_sink) {
    const auto& source = *stream.source;
    using S = std::remove_cvref_t<decltype(source)>;
    using Reader = typename ReaderOf<S>::type;
    if constexpr (SplitSource<S>) {
        using ItsSplit = split_t<S>;
        const auto list = [&source](const InputFile& file, std::size_t size) {
            SplitList splits;
            for (ItsSplit& split : source.splits(file, size)) {
                splits.push_back(std::make_shared<ItsSplit>(std::move(split)));
            }
            return splits;
        };
        map_files(run, rejects, files, {{}, list, open_listed}, target.in_order,
                  map_loop<Reader, ItsSplit>(run, source, target, make_sink));
    } else {
        const auto frame = [&source] { return std::unique_ptr<Framing>(new auto(framing_of(source))); };
        map_files(run, rejects, files, {frame, {}}, target.in_order,
                  map_loop<Reader, TextSplit>(run, source, target, make_sink));
    }
}

template <InputStream Stream, class Range>
void map_input(RunState& run, Rejects& rejects, const Stream& stream, Range* range, auto& target,
               auto make_sink) {
    using Slice = typename Slicer<Range>::Slice;
    Slicer<Range> slicer(*range, run.options.split_size, run.pool.size());
    map_queue(run, rejects, slicer,
              map_loop<SliceReader<Stream, Slice>, Slice>(run, stream, target, make_sink));
}

} // namespace mapfold::detail
