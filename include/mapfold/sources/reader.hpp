// What a source and its readers are given: files, their splits, and a line back to the run.
#pragma once

#include <mapfold/record/error.hpp>
#include <mapfold/record/lanes.hpp>
#include <mapfold/text/printable.hpp>

#include <optional>
#include <span>

namespace mapfold {
namespace detail {

inline std::string input_name(std::string_view path) {
    return path == "-" ? "standard input" : printable_path(path);
}

} // namespace detail

/// An open file, on this machine or in a cluster's storage. Many threads may read it at once.
class InputFile {
public:
    InputFile() = default;
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    virtual ~InputFile() = default;

    /// As the job was given it; "-" is standard input.
    [[nodiscard]] virtual std::string_view path() const = 0;

    /// In bytes.
    [[nodiscard]] virtual std::uint64_t size() const = 0;

    /// Fills `bytes` from `offset` on, or throws `Error`.
    virtual void read(std::uint64_t offset, std::span<char> bytes) const = 0;

    /// The file as a message shows it.
    [[nodiscard]] std::string name() const { return detail::input_name(path()); }
};

/// The bytes from `begin` to `end` of a file, which one thread reads. Derive from it to tell the reader more.
struct Split {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
};

/// What one thread's reader may ask of the run, and tell it.
class ReadContext {
public:
    /// How many bytes the reader may hold without asking.
    [[nodiscard]] virtual std::size_t memory() const = 0;

    /// Lets the reader hold `bytes` in all until its split has been read. This may wait for other readers.
    /// If the run's memory is too small, it throws an `Error` that says how much is needed.
    virtual void reserve(std::size_t bytes) = 0;

    /// Where the reader may make temporary files.
    [[nodiscard]] virtual std::string temporary_folder() const = 0;

    /// Counts things that are not records, such as "title lines", for the summary.
    virtual void pass_over(std::string_view what, std::uint64_t count = 1) = 0;

    /// Counts records that had an optional field. The summary names any field whose total is 0.
    virtual void count_field(std::string_view name, std::uint64_t records) = 0;

protected:
    ~ReadContext() = default;
};

/// How the bytes of one file divide into records, for a source that reads them in order. It is set up from
/// the top of the file, and then many threads read it.
class Framing {
public:
    Framing() = default;
    Framing(const Framing&) = delete;
    Framing& operator=(const Framing&) = delete;
    virtual ~Framing() = default;

    /// The size of what comes before the first record; nothing if more than `head` is needed to tell. A pipe
    /// may give a head of any length, so the answer must not depend on that. Only `file`'s path is of use.
    virtual std::optional<std::size_t> read_head(std::string_view /*head*/, bool /*is_whole_file*/,
                                                 const InputFile& /*file*/, ReadContext& /*context*/) {
        return 0;
    }

    /// The size of the whole records in a text that starts with one.
    [[nodiscard]] virtual std::size_t cut(std::string_view text) const = 0;

    /// A place in a text from anywhere in the file at which a record surely starts, or 0. With one, threads
    /// need not take turns to read.
    [[nodiscard]] virtual std::size_t cut_anywhere(std::string_view /*text*/) const { return 0; }

    /// The likely cause of a record that does not end.
    [[nodiscard]] virtual std::string_view overrun_hint() const {
        return "the file may be in another format";
    }
};

/// Whole records, as a `Framing` cut them. `begin` and `end` count bytes after any decompression and
/// conversion. The last split of a file has whatever is left of it.
struct TextSplit : Split {
    /// Valid until the reader is given its next split.
    PaddedText text;
    /// What the source's `framing()` made for this file.
    const Framing* framing = nullptr;
};

} // namespace mapfold
