// Quotes, escapes and comments, 64 bytes at a time. Quoting follows RFC 4180. As in spreadsheets, a quote in
// the middle of an unquoted cell is text; spaces around a quoted cell are not.
#pragma once

#include <mapfold/formats/csv/dialect.hpp>
#include <mapfold/text/list_marks.hpp>

namespace mapfold::detail {

/// Marks, in one block after another: the separators and line breaks that end cells; the breaks among those;
/// and whatever makes a row irregular. A regular cell is bare text, or is in quotes from end to end with any
/// other quote doubled.
class CsvMarker {
public:
    /// Where to report what is found of the quotes.
    struct Notes {
        /// The offset of any text that follows a closing quote, and the text's size if it ends inside quotes.
        Offsets* faults;
        bool* has_doubled_quotes;
    };

    /// `text` starts outside quotes.
    CsvMarker(std::string_view text, const CsvDialect& dialect, Notes notes = {})
        : text_(text), dialect_(dialect), notes_(notes),
          odd_breaks_(dialect.often_lacks_quoting() ? ~std::uint64_t{0} : 0) {}

    [[gnu::always_inline]] std::array<std::uint64_t, 3> operator()(const auto& block) {
        Bytes bytes{block.find('\n') | block.find('\r'), block.find(dialect_.separator),
                    dialect_.quote != 0 ? block.find(dialect_.quote) : 0};
        if (dialect_.escape != 0 || dialect_.comment != 0) [[unlikely]] {
            find_escapes_and_comments(block, bytes);
        }

        // Quotes open a cell or follow a closing quote. One that does neither, or is in a comment, is text,
        // which changes the part of every quote after it.
        std::uint64_t inside = 0;
        std::uint64_t syntax = 0;
        for (;;) {
            inside = block.running_parity(bytes.quotes) ^ inside_;
            syntax = bytes.breaks | bytes.separators | bytes.quotes;
            const std::uint64_t stray = bytes.quotes & inside & ~(syntax << 1 | after_syntax_ | bytes.odd);
            const std::uint64_t unsettled = stray | (bytes.comments & ~inside);
            if (unsettled == 0) [[likely]] {
                break;
            }
            settle(unsettled & (0 - unsettled), block.offset, bytes);
        }
        const std::uint64_t closing = bytes.quotes & ~inside;
        const std::uint64_t after_closing = (closing << 1 | after_closing_) & block.valid;
        inside_ = 0 - (inside >> 63);
        after_syntax_ = syntax >> 63;
        after_closing_ = closing >> 63;
        doubled_ |= after_closing & bytes.quotes;
        const bool is_last = block.offset + 64 >= text_.size();
        if (((after_closing & ~syntax) != 0 || is_last) && notes_.faults != nullptr) [[unlikely]] {
            *notes_.has_doubled_quotes = doubled_ != 0;
            note_faults(text_, dialect_.separator, *notes_.faults, block.offset, after_closing & ~syntax,
                        is_last && inside_ != 0);
        }
        return {(bytes.breaks | bytes.separators) & ~inside, bytes.breaks & ~inside,
                bytes.odd | (after_closing & ~syntax) | (bytes.breaks & inside & odd_breaks_)};
    }

private:
    struct Bytes {
        std::uint64_t breaks;
        std::uint64_t separators;
        std::uint64_t quotes;
        /// Where one would start, outside quotes.
        std::uint64_t comments = 0;
        std::uint64_t odd = 0;
    };

    [[gnu::always_inline]] void find_escapes_and_comments(const auto& block, Bytes& bytes) {
        if (dialect_.escape != 0) {
            std::uint64_t escaped = std::exchange(after_escape_, 0);
            for (std::uint64_t left = block.find(dialect_.escape) & ~escaped; left != 0;
                 left &= ~(bytes.odd | escaped)) {
                const std::uint64_t escape = left & (0 - left);
                bytes.odd |= escape;
                escaped |= escape << 1;
                after_escape_ = escape >> 63;
            }
            bytes.breaks &= ~escaped;
            bytes.separators &= ~escaped;
            bytes.quotes &= ~escaped;
        }
        if (dialect_.comment != 0) {
            bytes.comments = block.find(dialect_.comment)
                & (bytes.breaks << 1 | std::exchange(after_break_, bytes.breaks >> 63));
            if (in_comment_) {
                blank_comment(1, bytes);
            }
        }
    }

    /// Decides what the byte at `bit` is: the start of a comment, a quote that opens a cell after spaces, or
    /// text.
    [[gnu::always_inline]] void settle(std::uint64_t bit, std::size_t offset, Bytes& bytes) {
        if ((bit & bytes.comments) != 0) {
            bytes.comments ^= bit;
            bytes.odd |= bit;
            return blank_comment(bit, bytes);
        }
        const std::size_t before = text_.find_last_not_of(' ', offset + lowest_bit(bit) - 1);
        const bool follows_spaces = text_[offset + lowest_bit(bit) - 1] == ' ';
        if (follows_spaces && (before == text_.npos || ends_cell(before))) {
            bytes.odd |= bit;
        } else {
            bytes.quotes ^= bit;
        }
    }

    /// Whether the byte at this offset, which is outside quotes, is a separator or line break that is not
    /// escaped.
    [[nodiscard, gnu::always_inline]] bool ends_cell(std::size_t at) const {
        std::size_t escapes = 0;
        while (dialect_.escape != 0 && escapes < at && text_[at - escapes - 1] == dialect_.escape) {
            ++escapes;
        }
        return (text_[at] == dialect_.separator || is_line_break(text_[at])) && escapes % 2 == 0;
    }

    [[gnu::always_inline]] void blank_comment(std::uint64_t first, Bytes& bytes) {
        const std::uint64_t later_breaks = bytes.breaks & (0 - first);
        const std::uint64_t comment = (later_breaks & (0 - later_breaks)) - first;
        bytes.separators &= ~comment;
        bytes.quotes &= ~comment;
        in_comment_ = later_breaks == 0;
    }

    [[gnu::noinline]] static void note_faults(std::string_view text, char separator, Offsets& faults,
                                              std::size_t offset, std::uint64_t after_closing,
                                              bool is_unclosed) {
        for (; after_closing != 0; after_closing &= after_closing - 1) {
            const std::size_t at = text.find_first_not_of(' ', offset + lowest_bit(after_closing));
            if (at != text.npos && text[at] != separator && !is_line_break(text[at])) {
                faults.add(offset + lowest_bit(after_closing));
            }
        }
        if (is_unclosed) {
            faults.add(text.size());
        }
    }

    std::string_view text_;
    CsvDialect dialect_;
    Notes notes_;
    /// All ones if a line break inside quotes needs a second look.
    std::uint64_t odd_breaks_;
    // What each block passes on to the next.
    std::uint64_t doubled_ = 0;
    std::uint64_t inside_ = 0;
    std::uint64_t after_syntax_ = 1;
    std::uint64_t after_closing_ = 0;
    std::uint64_t after_escape_ = 0;
    std::uint64_t after_break_ = 1;
    bool in_comment_ = false;
};

/// True if every line break in `text` ends a record, and every separator a cell, comments aside.
inline bool is_unquoted(std::string_view text, const CsvDialect& dialect) {
    const auto lacks = [text](char byte) { return byte == 0 || text.find(byte) == text.npos; };
    return lacks(dialect.quote) && lacks(dialect.escape);
}

/// The size of the whole records in a padded text that starts outside quotes. A final CR does not count.
inline std::size_t whole_rows_size(std::string_view text, const CsvDialect& dialect) {
    if (is_unquoted(text, dialect)) {
        return whole_lines_size(text);
    }
    const std::string_view decided = text.substr(0, decided_size(text));
    std::size_t size = 0;
    run_with_best_blocks([&]<class B>(std::type_identity<B>) {
        CsvMarker marker(decided, dialect);
        for (std::size_t offset = 0; offset < decided.size(); offset += 64) {
            const std::uint64_t breaks = marker(B(decided, offset))[1];
            size = breaks != 0 ? offset + static_cast<std::size_t>(std::bit_width(breaks)) : size;
        }
    });
    return size;
}

/// A place that is outside quotes wherever in the file `text` comes from, or 0. A lone quote after ordinary
/// text gives one: it either closes a cell or is itself text.
inline std::size_t surely_outside_quotes(std::string_view text, const CsvDialect& dialect) {
    const char quote = dialect.quote;
    for (std::size_t at = text.find(quote, 1); at < text.size() - 1; at = text.find(quote, at + 1)) {
        const char before = text[at - 1];
        if (before != quote && before != dialect.separator && before != dialect.escape && before != ' '
            && !is_line_break(before) && text[at + 1] != quote && text[at + 1] != ' ') {
            return at + 1;
        }
    }
    return 0;
}

/// A cell as it is written, but for the spaces that are not part of it.
struct WrittenCell {
    /// Inside any quotes.
    std::string_view text;
    bool is_quoted = false;

    WrittenCell(std::string_view bytes, bool is_first, const CsvDialect& dialect) : text(bytes) {
        const std::size_t first = bytes.find_first_not_of(' ');
        if (first != bytes.npos && bytes[first] == dialect.quote && dialect.quote != 0) {
            const std::size_t last = bytes.find_last_not_of(' ');
            is_quoted = last > first && bytes[last] == dialect.quote;
            text = is_quoted ? bytes.substr(first + 1, last - first - 1) : bytes;
        } else if (dialect.is_spaced && !is_first && first != 0 && !bytes.empty()) {
            text.remove_prefix(1);
        }
    }

    [[nodiscard]] bool is_blank() const { return trim(text).empty(); }

    [[nodiscard]] bool has_escapes(const CsvDialect& dialect) const {
        return (is_quoted && text.find(dialect.quote) != text.npos)
            || (dialect.escape != 0 && text.find(dialect.escape) != text.npos);
    }

    /// Copies the text to `to`, with each doubled quote as one. An escape is dropped before a byte that would
    /// otherwise mean something, and is text before any other, as in `C:\temp` and `\N`.
    std::string_view unescape(const CsvDialect& dialect, char* to) const {
        return copy_unescaped(text, to, [&](std::string_view rest) {
            for (std::size_t at = 0; at + 1 < rest.size(); ++at) {
                if ((is_quoted && rest[at] == dialect.quote)
                    || (dialect.escape != 0 && rest[at] == dialect.escape
                        && dialect.is_syntax(rest[at + 1]))) {
                    return at;
                }
            }
            return rest.npos;
        });
    }
};

} // namespace mapfold::detail
