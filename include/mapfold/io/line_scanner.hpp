// Reads files for the sources that take one line at a time.
#pragma once

#include <mapfold/io/feed.hpp>
#include <mapfold/sources/columns.hpp>

namespace mapfold::detail {

class LineFraming final : public Framing {
public:
    explicit LineFraming(std::size_t header_lines) : header_lines_(header_lines) {}

    [[gnu::cold]] std::optional<std::size_t> read_head(std::string_view head, bool is_whole_file,
                                                       const InputFile& /*file*/) override {
        std::size_t size = 0;
        for (std::size_t line = 0; line < header_lines_ && size < head.size(); ++line) {
            size = next_line(head, size);
        }
        return size < head.size() || is_whole_file ? std::optional(size) : std::nullopt;
    }

    [[nodiscard]] std::size_t cut(std::string_view text) const override { return whole_lines_size(text); }
    [[nodiscard]] std::size_t cut_anywhere(std::string_view text) const override { return cut(text); }
    [[nodiscard]] std::string_view overrun_hint() const override { return "the file may have no line ends"; }

private:
    std::size_t header_lines_;
};

/// Turns a chunk into the records of a source.
template <class S>
class Scanner {
public:
    explicit Scanner(const S& source) : source_(source) {}

    static Framing* new_framing(const S& source) { return new LineFraming(header_lines_of(source)); }

    void start(const Chunk& chunk) { lines_.start_lines(chunk.text.view()); }

    [[gnu::always_inline]] void scan(auto& yield) {
        if constexpr (is_instance<S, Columns>) {
            // The separator stays in a register only if no store can reach it.
            lines_.scan([&yield, source = source_](std::string_view line)
                            __attribute__((always_inline)) { source.parse(line, yield, true); });
        } else {
            lines_.scan([&](std::string_view line)
                            __attribute__((always_inline)) { source_.parse(line, yield); });
        }
    }

    [[nodiscard]] std::string_view current() const { return lines_.current(); }

private:
    const S& source_;
    Records lines_;
};

} // namespace mapfold::detail
