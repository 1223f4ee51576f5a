// Text in other encodings than UTF-8.
#pragma once

#include <mapfold/io/byte_stream.hpp>
#include <mapfold/io/inputs.hpp>
#include <mapfold/text/ascii.hpp>

#include <iconv.h>

namespace mapfold::detail {

/// iconv's converter from one encoding to UTF-8. Throws `UsageError` for a name that iconv does not know.
class Converter {
public:
    explicit Converter(const std::string& encoding) : handle_(::iconv_open("UTF-8", encoding.c_str())) {
        if (reinterpret_cast<std::intptr_t>(handle_) == -1) {
            if (errno != EINVAL) {
                fail_to("convert from", encoding);
            }
            throw_as<UsageError>(
                {"unknown encoding \"", printable(encoding), "\"; iconv -l lists the names"});
        }
    }
    Converter(const Converter&) = delete;
    Converter& operator=(const Converter&) = delete;
    ~Converter() { ::iconv_close(handle_); }

    /// Appends as much of `input` as it can to `text`, and returns how much that was. No input ends the text.
    std::size_t convert(std::string_view input, Buffer& text) const {
        char* from = const_cast<char*>(input.data());
        std::size_t left = input.size();
        std::size_t space = 4 * left + 64;
        char* end = text.room(space);
        errno = 0;
        ::iconv(handle_, input.empty() ? nullptr : &from, &left, &end, &space);
        text.commit(end);
        return input.size() - left;
    }

private:
    iconv_t handle_;
};

/// A stream's text as UTF-8.
class IconvStream final : public DecodingStream {
public:
    IconvStream(StreamPointer encoded, std::string name, const std::string& encoding)
        : DecodingStream(std::move(encoded), std::move(name)), encoding_(encoding), converter_(encoding) {}

private:
    // iconv writes only whole characters and a reader may ask for less than one, so the text waits here.
    Step decode(Head input, char* to, std::size_t size) override {
        const std::size_t taken =
            waiting_.empty() && (input.is_all || !input.bytes.empty()) ? convert(input) : 0;
        const std::size_t written = waiting_.copy(to, size);
        waiting_.remove_prefix(written);
        return {taken, written};
    }

    std::size_t convert(Head input) {
        text_.clear();
        const std::size_t taken = converter_.convert(input.bytes, text_);
        // EINVAL is for a character of which the rest may be yet to come.
        if (taken == 0 && !input.bytes.empty() && (errno != EINVAL || input.is_all)) {
            fail(concat({"the bytes at offset ", std::to_string(offset_), " are not valid "}),
                 printable(encoding_));
        }
        waiting_ = text_.view();
        offset_ += taken;
        return taken;
    }

    std::string encoding_;
    Converter converter_;
    Buffer text_;
    std::string_view waiting_;
    std::uint64_t offset_ = 0;
};

/// A form of Unicode: how it writes its byte order mark and a line feed.
struct UnicodeForm {
    std::string_view name;
    std::string_view mark;
    std::string_view line_feed;
};

inline constexpr UnicodeForm unicode_forms[] = {{"UTF-32LE", {"\xFF\xFE\0\0", 4}, {"\n\0\0\0", 4}},
                                                {"UTF-32BE", {"\0\0\xFE\xFF", 4}, {"\0\0\0\n", 4}},
                                                {"UTF-16LE", "\xFF\xFE", {"\n\0", 2}},
                                                {"UTF-16BE", "\xFE\xFF", {"\0\n", 2}},
                                                {"UTF-8", byte_order_mark, "\n"}};

/// An encoding's name in capitals, without hyphens or options.
inline std::string plain_name(std::string_view encoding) {
    std::string name;
    for (const char c : encoding.substr(0, encoding.find('/'))) {
        name.append(c == '-' || c == '_' ? 0 : 1,
                    c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c);
    }
    return name;
}

/// How many bytes an encoding takes for a line feed.
inline std::size_t unit_size(std::string_view encoding) {
    const std::string name = plain_name(encoding);
    if (name.starts_with("UTF32") || name.starts_with("UCS4")) {
        return 4;
    }
    return name.starts_with("UTF16") || name.starts_with("UCS2") || name.starts_with("UNICODE") ? 2 : 1;
}

/// The form of UTF-16 or UTF-32 in which `head` starts with printable ASCII; else empty.
inline std::string_view wide_form(std::string_view head) {
    constexpr std::size_t enough = 4;
    for (const auto& [name, mark, line_feed] : std::span(unicode_forms).first(4)) {
        const std::size_t unit = line_feed.size();
        bool fits = head.size() >= enough * unit;
        for (std::size_t at = 0; fits && at < enough * unit; ++at) {
            const char c = head[at];
            fits = line_feed[at % unit] == 0 ? c == 0 : (c >= ' ' && c <= '~') || (c >= '\t' && c <= '\r');
        }
        if (fits) {
            return name;
        }
    }
    return {};
}

/// For a wide text with no mark, in which iconv would assume a byte order. Read in the wrong order, a line
/// feed is no character at all, so the first one settles it.
inline std::string_view form_by_line_feed(ByteStream& stream, std::size_t unit, const std::string& name) {
    for (constexpr std::size_t size = 64 * 1024;;) {
        const auto [head, is_all] = stream.peek(size);
        for (std::size_t at = 0; at + unit <= head.size(); at += unit) {
            for (const UnicodeForm& form : unicode_forms) {
                if (head.substr(at, unit) == form.line_feed) {
                    return form.name;
                }
            }
        }
        if (is_all || head.size() == size) {
            const std::string_view family = unit == 2 ? "UTF-16" : "UTF-32";
            throw_as<Error>({name, ": the file has no byte order mark; set ", option_name("encoding"), " to ",
                             family, "LE or ", family, "BE"});
        }
    }
}

/// Makes `stream` give UTF-8 with no byte order mark, and returns how many bytes of a mark it passed over.
inline std::size_t convert_to_utf8(StreamPointer& stream, const ListedFile& file, std::string encoding) {
    const auto refuse = [&](std::string_view sign, std::string_view form, std::string_view right) {
        throw_as<Error>({file.name(), ": the file opens with ", sign, form, "; read it with ",
                         option_name("encoding"), " ", right});
    };
    const std::string_view head = stream->peek_until(16, has_line);
    const UnicodeForm* marked = std::begin(unicode_forms);
    while (marked != std::end(unicode_forms) && !head.starts_with(marked->mark)) {
        ++marked;
    }
    if (marked != std::end(unicode_forms)) {
        Buffer text;
        const bool is_understood = encoding.empty()
            ? marked->name == "UTF-8"
            : Converter(encoding).convert(marked->mark, text) == marked->mark.size()
                && (text.empty() || text.view() == byte_order_mark);
        if (!is_understood) {
            const std::string_view family = marked->name.substr(0, 6);
            refuse("the byte order mark of ", family, family);
        }
    } else {
        const std::size_t unit = unit_size(encoding);
        const std::string given = plain_name(encoding);
        const bool names_order = given.ends_with("LE") || given.ends_with("BE") || given.ends_with("BIG");
        if (unit > 1 && !names_order && !head.empty()) {
            encoding = form_by_line_feed(*stream, unit, file.name());
        } else if (const std::string_view form = wide_form(head); !form.empty()
                   && (unit != unit_size(form) || form.ends_with("LE") != given.ends_with("LE"))) {
            refuse("text in ", form, form);
        }
    }
    if (!encoding.empty()) {
        stream = StreamPointer(new IconvStream(std::move(stream), file.name(), encoding));
    }
    const std::size_t size = stream->peek_until(3, has_line).starts_with(byte_order_mark) ? 3 : 0;
    stream->skip(size);
    return size;
}

} // namespace mapfold::detail
