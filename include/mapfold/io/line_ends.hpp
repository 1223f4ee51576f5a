// Where lines end: at LF, CRLF or CR. Every text here is padded.
#pragma once

#include <mapfold/record/buffer.hpp>
#include <mapfold/record/marks.hpp>

namespace mapfold::detail {

constexpr bool is_line_break(char c) { return c == '\n' || c == '\r'; }

/// Without a processor flag, g++ makes `std::popcount` a call.
constexpr std::size_t count_bits(std::uint64_t bits) {
    bits -= (bits >> 1) & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56;
}

/// Calls `visit(offset, valid)` for each block of 64 bytes; `valid` has a bit for each that is in the text.
[[gnu::always_inline]] inline void for_each_block(std::string_view text, auto visit) {
    for (std::size_t offset = 0; offset < text.size(); offset += 64) {
        visit(offset, low_bits(text.size() - offset));
    }
}

/// Marks line ends in one block after another.
class LineEndMarker {
public:
    struct Marks {
        /// Every CR and LF.
        std::uint64_t breaks;
        /// The first byte of each line end.
        std::uint64_t ends;
    };

    [[gnu::always_inline]] Marks operator()(const char* block, std::uint64_t valid) {
        const std::uint64_t returns = bit_mask<64>(block, is_byte('\r')) & valid;
        const std::uint64_t feeds = bit_mask<64>(block, is_byte('\n')) & valid;
        const std::uint64_t after_return = returns << 1 | std::exchange(carry_, returns >> 63);
        return {returns | feeds, returns | (feeds & ~after_return)};
    }

    /// How many lines end in `text`, which goes on from the whole blocks before it.
    [[gnu::noinline]] std::uint64_t count(std::string_view text) {
        std::uint64_t lines = 0;
        for_each_block(text, [&](std::size_t offset, std::uint64_t valid) {
            lines += count_bits((*this)(text.data() + offset, valid).ends);
        });
        return lines;
    }

private:
    std::uint64_t carry_ = 0;
};

/// Where the next line starts, given where one ends.
[[gnu::always_inline]] inline std::size_t after_line_end(const char* text, std::size_t end) {
    return end + 1 + (load<std::uint16_t>(text + end) == ('\r' | '\n' << 8));
}

/// Where the line after the one at `offset` starts, or the text's size.
inline std::size_t next_line(std::string_view text, std::size_t offset) {
    while (offset < text.size() && !is_line_break(text[offset])) {
        ++offset;
    }
    return offset + 1 < text.size() ? after_line_end(text.data(), offset) : text.size();
}

/// The size of the whole lines in `text`. A final CR does not count, since an LF may follow it.
inline std::size_t whole_lines_size(std::string_view text) {
    std::size_t size = text.size() - (text.ends_with('\r') ? 1 : 0);
    while (size > 0 && !is_line_break(text[size - 1])) {
        --size;
    }
    return size;
}

/// A rising list of places in a chunk.
class Offsets {
public:
    /// Adds `base` plus the place of each bit. Four are written at a time, whether needed or not, so that
    /// the loop's length seldom changes from one block to the next.
    [[gnu::always_inline]] void add_marks(std::size_t base, std::uint64_t marks) {
        char* to = bytes_.room(64 * sizeof(std::uint32_t));
        bytes_.commit(to + count_bits(marks) * sizeof(std::uint32_t));
        do {
#pragma GCC unroll 4
            for (int i = 0; i < 4; ++i, to += sizeof(std::uint32_t), marks &= marks - 1) {
                store(to, static_cast<std::uint32_t>(base + lowest_bit(marks | std::uint64_t{1} << 63)));
                // Keeps the four stores apart: packing them into a vector costs more than it saves.
                asm("" : "+r"(to));
            }
        } while (marks != 0);
    }

    void add(std::size_t offset) { add_marks(offset, 1); }
    void clear() { bytes_.clear(); }

    [[nodiscard]] const std::uint32_t* begin() const {
        return reinterpret_cast<std::uint32_t*>(bytes_.data());
    }
    [[nodiscard]] const std::uint32_t* end() const { return begin() + bytes_.size() / sizeof(std::uint32_t); }

private:
    Buffer bytes_;
};

/// The records of a chunk, and how far a scan of them has come.
class Records {
public:
    /// Where each record ends.
    Offsets ends;

    /// Starts on a text whose `ends` have been listed.
    void start(std::string_view text) {
        text_ = text.data();
        next_ = ends.begin();
    }

    /// Starts on the lines of `text`.
    [[gnu::noinline]] void start_lines(std::string_view text) {
        Offsets found = std::move(ends);
        found.clear();
        LineEndMarker mark_ends;
        for_each_block(text, [&](std::size_t offset, std::uint64_t valid) {
            found.add_marks(offset, mark_ends(text.data() + offset, valid).ends);
        });
        if (!text.empty() && !is_line_break(text.back())) {
            found.add(text.size());
        }
        ends = std::move(found);
        start(text);
    }

    /// Calls `visit(record)` for each record that has not been visited yet.
    [[gnu::always_inline]] void scan(auto&& visit) {
        const char* const text = text_;
        const std::uint32_t* const last = ends.end();
        std::size_t first = start_of(next_);
        for (const std::uint32_t* at = next_; at != last;) {
            const std::size_t end = *at;
            next_ = ++at;
            visit(std::string_view(text + first, end - first));
            first = after_line_end(text, end);
        }
    }

    /// The record that was visited last.
    [[nodiscard]] std::string_view current() const {
        return next_ == ends.begin() ? std::string_view(text_, 0)
                                     : std::string_view(text_ + start_of(next_ - 1), text_ + next_[-1]);
    }

private:
    [[nodiscard]] std::size_t start_of(const std::uint32_t* end) const {
        return end == ends.begin() ? 0 : after_line_end(text_, end[-1]);
    }

    const char* text_ = nullptr;
    const std::uint32_t* next_ = nullptr;
};

} // namespace mapfold::detail
