// Where lines end: at LF, CRLF or CR. Every text here is padded.
#pragma once

#include <mapfold/record/buffer.hpp>
#include <mapfold/text/blocks.hpp>

namespace mapfold::detail {

constexpr bool is_line_break(char c) { return c == '\n' || c == '\r'; }

/// Marks the first byte of each line end, in one block after another.
class LineEndMarker {
public:
    LineEndMarker() = default;

    /// For the blocks of `text` alone. Most texts have no CR, and one search of the whole tells.
    explicit LineEndMarker(std::string_view text) : may_have_returns_(text.find('\r') != text.npos) {}

    [[gnu::always_inline]] std::uint64_t operator()(const auto& block) {
        const std::uint64_t feeds = block.find('\n');
        if (!may_have_returns_) {
            return feeds;
        }
        const std::uint64_t returns = block.find('\r');
        const std::uint64_t after_return = returns << 1 | std::exchange(carry_, returns >> 63);
        return returns | (feeds & ~after_return);
    }

    /// How many lines end in `text`, which goes on from the whole blocks before it.
    [[gnu::noinline]] std::uint64_t count(std::string_view text) {
        std::uint64_t lines = 0;
        for (std::size_t offset = 0; offset < text.size(); offset += 64) {
            lines += count_bits((*this)(Block(text, offset)));
        }
        return lines;
    }

private:
    bool may_have_returns_ = true;
    std::uint64_t carry_ = 0;
};

/// Where the next line starts, given where one ends.
[[gnu::always_inline]] inline std::size_t after_line_end(const char* text, std::size_t end) {
    return end + 1 + (load<std::uint16_t>(text + end) == ('\r' | '\n' << 8));
}

/// The line that starts at `offset`, without its end.
inline std::string_view line_at(std::string_view text, std::size_t offset) {
    std::size_t end = offset;
    while (end < text.size() && !is_line_break(text[end])) {
        ++end;
    }
    return text.substr(offset, end - offset);
}

/// Where the line after the one at `offset` starts, or the text's size.
inline std::size_t next_line(std::string_view text, std::size_t offset) {
    const std::size_t end = offset + line_at(text, offset).size();
    return end + 1 < text.size() ? after_line_end(text.data(), end) : text.size();
}

/// The size of `text` less any final CR, which an LF may yet follow.
inline std::size_t decided_size(std::string_view text) {
    return text.size() - (text.ends_with('\r') ? 1 : 0);
}

/// The size of the whole lines in `text`. A final CR does not count.
inline std::size_t whole_lines_size(std::string_view text) {
    std::size_t size = decided_size(text);
    while (size > 0 && !is_line_break(text[size - 1])) {
        --size;
    }
    return size;
}

} // namespace mapfold::detail
