// Where one task of a cluster ends in a text file, and the next begins.
#pragma once

#include <mapfold/io/byte_stream.hpp>
#include <mapfold/io/inputs.hpp>
#include <mapfold/text/line_ends.hpp>

#include <algorithm>

namespace mapfold::detail {

/// A range did not end with a record, so the next did not begin with one. The file must be read whole.
struct Miscut : Error {
    using Error::Error;
};

/// The tasks' ranges are of one size. Each end moves back to the start of a record, which both neighbours
/// work out from the same bytes. Where none is found, the earlier task reads on.
class TextRange {
public:
    /// The bytes to read.
    Split records;
    /// The range ends at a line end that may prove to be inside a record.
    bool is_guessed = false;

    /// The file's first record starts at `first`.
    TextRange(const ListedFile& listed, const InputFile& file, const Framing& framing, std::uint64_t first)
        : listed_(listed), file_(file), framing_(framing), first_(first) {
        const std::optional<std::uint64_t> begin =
            listed.range.begin == 0 ? first : start_before(listed.range.begin);
        std::optional<std::uint64_t> end;
        for (std::uint64_t place = listed.range.end; begin && !end && place < file.size();
             place += stride()) {
            end = start_before(place);
        }
        is_guessed &= end.has_value();
        records = {begin.value_or(file.size()), end.value_or(file.size())};
    }

private:
    [[nodiscard]] std::uint64_t stride() const { return listed_.range.end - listed_.range.begin; }

    std::optional<std::uint64_t> start_before(std::uint64_t place) {
        const std::uint64_t from =
            std::clamp(place - std::min<std::uint64_t>(stride(), 64 * 1024), std::min(first_, place), place);
        RangeStream stream(file_, from, place);
        const std::string_view text = stream.peek(static_cast<std::size_t>(place - from)).bytes;
        std::size_t cut = text.empty() ? 0 : framing_.cut_anywhere(text);
        if ((is_guessed = cut == 0 && listed_.guesses_cuts)) {
            cut = whole_lines_size(text);
        }
        return cut != 0 ? std::optional(from + cut) : std::nullopt;
    }

    const ListedFile& listed_;
    const InputFile& file_;
    const Framing& framing_;
    std::uint64_t first_;
};

/// Every task of a file reads its head, but only the first counts what that passes over.
class Uncounted final : public ReadContext {
public:
    explicit Uncounted(ReadContext& context) : context_(context) {}

    [[nodiscard]] std::size_t memory() const override { return context_.memory(); }
    void reserve(std::size_t bytes) override { context_.reserve(bytes); }
    [[nodiscard]] std::string temporary_folder() const override { return context_.temporary_folder(); }
    void pass_over(std::string_view /*what*/, std::uint64_t /*count*/) override {}
    void count_field(std::string_view /*name*/, std::uint64_t /*records*/) override {}

private:
    ReadContext& context_;
};

} // namespace mapfold::detail
