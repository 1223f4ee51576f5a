// Reads files as the engine does, and spells what came out so that a test can compare it.
#pragma once

#include <mapfold/engine/stats.hpp>
#include <mapfold/formats/sources.hpp>
#include <mapfold/io/file_queue.hpp>
#include <mapfold/text/fields_text.hpp>

#include <support/files.hpp>

#include <thread>

namespace reading {

using mapfold::detail::ReadSettings;
using Strings = std::vector<std::string>;

/// A record's fields joined by bars.
template <class... Fields>
std::string spell(const Fields&... fields) {
    std::string text;
    mapfold::detail::write_text(text, std::tuple<Fields...>(fields...), "|");
    return text;
}

struct Outcome {
    /// In input order. A bad one is "!line: cause", and an error that ends the run "!!message".
    Strings records;
    std::uint64_t bytes = 0;
    bool failed = false;
    mapfold::detail::Counts passed_over;
    mapfold::detail::Counts optional_fields;
};

/// Stands for one of the engine's workers.
struct Thread final : mapfold::detail::ReadThread {
    std::uint64_t order = 0;
    Outcome outcome;

    bool claim(std::uint64_t given) override { return order = given, true; }
    void await_large_turn() override {}
    [[nodiscard]] bool is_awaited() const override { return false; }
    [[nodiscard]] std::size_t memory() const override { return 1 << 20; }
    [[nodiscard]] std::string temporary_folder() const override { return "/tmp"; }
    void reserve(std::size_t /*bytes*/) override {}
    void pass_over(std::string_view what, std::uint64_t count) override {
        if (count != 0) {
            mapfold::detail::add_count(outcome.passed_over, what, count);
        }
    }
    void count_field(std::string_view name, std::uint64_t records) override {
        mapfold::detail::add_count(outcome.optional_fields, name, records);
    }
};

/// A source's reader, which adds each record that it reads to `found`.
struct AnyReader {
    virtual ~AnyReader() = default;
    virtual void open(const mapfold::InputFile& file, const mapfold::TextSplit& split) = 0;
    virtual void read(Strings& found) = 0;
    [[nodiscard]] virtual std::string_view text() const = 0;
};

/// A source without its type, so that the code below is compiled once. It refers to the source.
class AnySource {
public:
    template <class S>
    AnySource(const S& source) // NOLINT(google-explicit-constructor): it stands in for any source
        : source_(&source), frame_([](const void* erased) -> mapfold::Framing* {
              return new auto(mapfold::detail::framing_of(*static_cast<const S*>(erased)));
          }),
          open_([](const void* erased, Thread& thread) -> AnyReader* {
              return new Reader<S>(*static_cast<const S*>(erased), thread);
          }) {}

    [[nodiscard]] auto framing() const { return std::unique_ptr<mapfold::Framing>(frame_(source_)); }
    [[nodiscard]] auto reader(Thread& thread) const {
        return std::unique_ptr<AnyReader>(open_(source_, thread));
    }

private:
    template <class S>
    struct Reader final : AnyReader {
        typename mapfold::detail::ReaderOf<S>::type reader;

        Reader(const S& source, Thread& thread) : reader(source, thread) {}

        void open(const mapfold::InputFile& file, const mapfold::TextSplit& split) override {
            reader.open(file, split);
        }
        void read(Strings& found) override {
            reader.read([&](const auto&... fields) { found.push_back(spell(fields...)); });
        }
        [[nodiscard]] std::string_view text() const override { return reader.text(); }
    };

    const void* source_;
    mapfold::Framing* (*frame_)(const void*);
    AnyReader* (*open_)(const void*, Thread&);
};

inline Outcome read_all(AnySource source, const Strings& names, const ReadSettings& settings = {}) {
    using namespace mapfold::detail;
    const FileList files = list_inputs(names);
    Pipes pipes("/tmp");
    pipes.expect(files);
    const auto frame = [&] { return source.framing(); };
    FileQueue queue(files, {frame, {}}, settings, pipes);
    std::map<std::uint64_t, Strings> by_order;
    std::mutex mutex;
    Outcome outcome;

    const auto read_task = [&](Thread& thread, SplitCursor& cursor, AnyReader& reader, Strings& found) {
        while (const auto* const split = static_cast<const mapfold::TextSplit*>(cursor.next_split())) {
            const PaddedRegion region(split->text);
            reader.open(cursor.file(), *split);
            for (bool is_read = false; !is_read;) {
                try {
                    reader.read(found);
                    is_read = true;
                } catch (const mapfold::BadRecord& bad) {
                    const auto within = static_cast<std::size_t>(reader.text().data() - split->text.data());
                    found.push_back('!' + std::to_string(cursor.line_at(split->begin + within)) + ": "
                                    + bad.what());
                }
            }
            thread.outcome.bytes += cursor.bytes();
        }
    };
    const auto work = [&] {
        Thread thread;
        std::map<std::uint64_t, Strings> found;
        try {
            const auto cursor = queue.cursor(thread);
            const auto reader = source.reader(thread);
            while (cursor->next_task()) {
                read_task(thread, *cursor, *reader, found[thread.order]);
            }
        } catch (const mapfold::Error& error) {
            found[thread.order].push_back(std::string("!!") + error.what());
            thread.outcome.failed = true;
        }
        const std::lock_guard lock(mutex);
        by_order.merge(found);
        outcome.failed |= thread.outcome.failed;
        outcome.bytes += thread.outcome.bytes;
        add_counts(outcome.passed_over, thread.outcome.passed_over);
        add_counts(outcome.optional_fields, thread.outcome.optional_fields);
    };
    std::vector<std::thread> others;
    for (std::size_t i = 1; i < settings.threads; ++i) {
        others.emplace_back(work);
    }
    work();
    for (std::thread& other : others) {
        other.join();
    }
    for (const auto& [order, records] : by_order) {
        outcome.records.insert(outcome.records.end(), records.begin(), records.end());
    }
    return outcome;
}

/// The records of a file that holds `bytes`. In messages, the file is called "in".
inline Strings read_bytes(AnySource source, std::string_view bytes, const ReadSettings& settings = {}) {
    static const support::TempFolder folder;
    // Rewriting a file in place makes some file systems flush it.
    std::remove((folder / "in").c_str());
    Outcome outcome = read_all(source, {folder.write("in", bytes)}, settings);
    if (outcome.failed && outcome.records.back().starts_with("!!" + folder.path())) {
        outcome.records.back().erase(2, folder.path().size() + 1);
    }
    return outcome.records;
}

/// `read_bytes` at every split size. Where two sizes differ, the result ends with the size that did.
inline Strings read_every_way(AnySource source, std::string_view bytes, ReadSettings settings = {}) {
    const Strings whole = read_bytes(source, bytes, settings);
    for (settings.split_size = 1; settings.split_size <= bytes.size(); ++settings.split_size) {
        if (Strings split = read_bytes(source, bytes, settings); split != whole) {
            split.push_back("differs at split size " + std::to_string(settings.split_size));
            return split;
        }
    }
    return whole;
}

} // namespace reading
