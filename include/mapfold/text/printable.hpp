// Showing untrusted bytes in a message.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace mapfold::detail {

inline constexpr std::string_view hex_digits = "0123456789abcdef";

/// The size of the well-formed UTF-8 character that `text` starts with, or 0 if there is none.
constexpr std::size_t character_size(std::string_view text) {
    const auto byte = [text](std::size_t i) -> unsigned {
        return i < text.size() ? static_cast<unsigned char>(text[i]) : 0xFFU;
    };
    const unsigned lead = byte(0);
    if (lead < 0xC2 || lead > 0xF4) {
        return lead < 0x80 ? 1 : 0;
    }
    // The second byte's bounds rule out overlong forms, surrogates and anything past U+10FFFF.
    unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    const std::size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    for (std::size_t i = 1; i < size; ++i, low = 0x80, high = 0xBF) {
        if (byte(i) < low || byte(i) > high) {
            return 0;
        }
    }
    return size;
}

/// `text`, safe for a terminal: control characters and bytes that are not UTF-8 are escaped, and "..." stands
/// for whatever comes after `limit` bytes.
[[gnu::cold, gnu::noinline]] inline std::string printable(std::string_view text, std::size_t limit = 200) {
    std::string shown;
    for (std::size_t at = 0; at < text.size();) {
        if (at >= limit) {
            return shown + "...";
        }
        const auto byte = static_cast<unsigned char>(text[at]);
        const std::size_t size = character_size(text.substr(at));
        const bool is_c1_control =
            byte == 0xC2 && size == 2 && static_cast<unsigned char>(text[at + 1]) < 0xA0;
        if (byte >= ' ' && byte != 0x7F && size != 0 && !is_c1_control) {
            shown += text.substr(at, size);
            at += size;
            continue;
        }
        if (const std::size_t named = std::string_view("\t\n\r").find(text[at]); named < 3) {
            shown += {'\\', "tnr"[named]};
        } else {
            shown += {'\\', 'x', hex_digits[byte / 16U], hex_digits[byte % 16U]};
        }
        ++at;
    }
    return shown;
}

/// A path as a message shows it.
inline std::string printable_path(std::string_view path) { return printable(path, 4096); }

/// The pieces of a message as one string. It compiles to far less code than a chain of `+`.
[[gnu::cold, gnu::noinline]] inline std::string concat(std::initializer_list<std::string_view> pieces) {
    std::string whole;
    for (const std::string_view piece : pieces) {
        whole += piece;
    }
    return whole;
}

/// Throws an `E` with the message `concat(pieces)`. It compiles to far less code than that `throw`.
template <class E>
[[noreturn, gnu::cold, gnu::noinline]] void throw_as(std::initializer_list<std::string_view> pieces) {
    throw E(concat(pieces));
}

} // namespace mapfold::detail
