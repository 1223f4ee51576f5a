// One line of JSON as a list of its values. simdjson finds the structure; numbers and strings stay as they
// are written until a job asks for them, so each is read exactly, and only by the type that wants it.
#pragma once

#include <mapfold/formats/cells.hpp>
#include <mapfold/record/buffer.hpp>

#include <simdjson.h>

#include <algorithm>

namespace mapfold::detail {

static_assert(simdjson::SIMDJSON_PADDING <= padding, "mapfold: this simdjson reads further past a line");

/// A value. What an array or object holds comes straight after it.
struct JsonToken {
    enum class Kind : std::uint8_t { string, number, truth, null, array, object };

    /// In an object, its name.
    std::string_view key;
    /// Of a string, what is inside the quotes. It is padded.
    std::string_view text;
    Kind kind;
    /// How many tokens it takes, with all that it holds.
    std::uint32_t size = 1;

    void for_each_child(auto visit) const {
        for (const JsonToken* child = this + 1; child != this + size; child += child->size) {
            visit(*child);
        }
    }

    [[noreturn]] void refuse(std::string_view wanted) const {
        const std::string_view quote = kind == Kind::string ? "\"" : "";
        throw_as<BadRecord>({quote,
                             kind == Kind::array        ? "an array"
                                 : kind == Kind::object ? "an object"
                                                        : printable(text, 60),
                             quote, " is not ", wanted, kind == Kind::null ? allows_missing : ""});
    }
};

class JsonTokens {
public:
    /// The line's object, which is valid until the next call.
    const JsonToken& parse(PaddedText line) {
        line_ = line;
        tokens_.clear();
        has_escapes_ = line.find('\\') != line.npos;
        simdjson::ondemand::document document;
        simdjson::ondemand::object object;
        check(parser_.iterate(line.data(), line.size(), line.size() + padding).get(document));
        check(document.get_object().get(object));
        if (has_escapes_) {
            check_escapes();
        }
        add_members(object, {}, 0);
        if (document.current_location().error() != simdjson::OUT_OF_BOUNDS) [[unlikely]] {
            refuse_line("more follows the object");
        }
        return *tokens();
    }

    /// A string's characters, or any other value as it is written.
    [[gnu::always_inline]] std::string_view text_of(const JsonToken& token) {
        if (!has_escapes_) [[likely]] {
            return token.text;
        }
        const std::optional<std::string_view> text = unescape(token.text);
        if (!text) {
            token.refuse("Unicode text: an escape in it is broken, or half of a pair");
        }
        return *text;
    }

    /// How long a line it has room for.
    [[nodiscard]] std::size_t capacity() const { return parser_.capacity(); }

private:
    using Kind = JsonToken::Kind;

    void add_members(simdjson::ondemand::object object, std::string_view key, int depth) {
        const std::size_t first = begin(key, Kind::object, depth);
        for (auto each : object) {
            simdjson::ondemand::field field;
            check(std::move(each).get(field));
            const std::string_view token = field.value().raw_json_token();
            // Only a colon and white space lie between the name's closing quote and the value.
            const char* end = token.data() - 2;
            while (*end != '"') {
                --end;
            }
            const std::string_view name(field.key().raw(), end);
            add(field.value(), token, has_escapes_ ? unescape(name).value_or(name) : name, depth);
        }
        tokens()[first].size = static_cast<std::uint32_t>(count() - first);
    }

    void add_items(simdjson::ondemand::array array, std::string_view key, int depth) {
        const std::size_t first = begin(key, Kind::array, depth);
        for (auto each : array) {
            simdjson::ondemand::value item;
            check(std::move(each).get(item));
            add(item, item.raw_json_token(), {}, depth);
        }
        tokens()[first].size = static_cast<std::uint32_t>(count() - first);
    }

    std::size_t begin(std::string_view key, Kind kind, int depth) {
        if (depth > 1000) {
            refuse_line("it is nested too deeply");
        }
        push(key, {}, kind);
        return count() - 1;
    }

    [[gnu::always_inline]] void push(std::string_view key, std::string_view text, Kind kind) {
        char* const end = tokens_.room(sizeof(JsonToken));
        new (end) JsonToken{key, text, kind};
        tokens_.commit(end + sizeof(JsonToken));
    }

    [[nodiscard]] JsonToken* tokens() const { return reinterpret_cast<JsonToken*>(tokens_.data()); }
    [[nodiscard]] std::size_t count() const { return tokens_.size() / sizeof(JsonToken); }

    [[gnu::always_inline]] void add(simdjson::ondemand::value& value, std::string_view token,
                                    std::string_view key, int depth) {
        // On a line that is cut short, simdjson takes the byte after it for a token.
        if (token.data() >= line_.data() + line_.size()) [[unlikely]] {
            refuse_line("it is cut short");
        }
        // simdjson would pass over a string and a colon as if they began an object's member.
        if (token.data()[token.size()] == ':') [[unlikely]] {
            refuse_line("a colon follows a value");
        }
        while (!token.empty() && static_cast<unsigned char>(token.back()) <= ' ') {
            token.remove_suffix(1);
        }
        if (token.starts_with('"')) {
            push(key, {token.data() + 1, token.size() - 2}, Kind::string);
        } else if (simdjson::ondemand::object object; token.starts_with('{')) {
            check(value.get(object));
            add_members(object, key, depth + 1);
        } else if (simdjson::ondemand::array array; token.starts_with('[')) {
            check(value.get(array));
            add_items(array, key, depth + 1);
        } else {
            push(key, token, is_plain_number(token) ? Kind::number : kind_of_word(token));
        }
    }

    /// Up to sixteen characters, of which all but a minus and one point are digits.
    [[gnu::always_inline]] static bool is_plain_number(std::string_view token) {
        const Unsigned<true> number(token);
        if (number.size - 1 >= 16) {
            return false;
        }
        const std::uint64_t others =
            bit_mask<16>(number.text, [](auto bytes) { return bytes - '0' > 9; }) & low_bits(number.size);
        const std::uint64_t inner_points =
            bit_mask<16>(number.text, is_byte('.')) & low_bits(number.size - 1) & ~std::uint64_t{1};
        return (others & ~inner_points) == 0 && (others & (others - 1)) == 0;
    }

    [[nodiscard]] Kind kind_of_word(std::string_view word) const {
        if (word == "true" || word == "false" || word == "null") {
            return word == "null" ? Kind::null : Kind::truth;
        }
        std::string_view rest = word.substr(word.starts_with('-') ? 1 : 0);
        const auto digits = [&] {
            const auto size =
                static_cast<std::size_t>(std::find_if_not(rest.begin(), rest.end(), is_digit) - rest.begin());
            rest.remove_prefix(size);
            return size != 0;
        };
        const auto take = [&](char one, char other) {
            const bool found = rest.starts_with(one) || rest.starts_with(other);
            rest.remove_prefix(found ? 1 : 0);
            return found;
        };
        // Python and JavaScript have words for the numbers that JSON lacks.
        bool is_number = rest == "NaN" || rest == "Infinity";
        if (!is_number && digits() && (!take('.', '.') || digits())) {
            const bool has_exponent = take('e', 'E');
            is_number = (!has_exponent || (take('+', '-'), digits())) && rest.empty();
        }
        if (!is_number) {
            refuse_line(concat({"\"", printable(word, 60), "\" is not a value"}));
        }
        return Kind::number;
    }

    void check_escapes() const {
        for (std::size_t at = line_.find('\\'); at != line_.npos; at = line_.find('\\', at + 2)) {
            if (line_.substr(at + 1, 1).find_first_of("\"\\/bfnrtu") != 0) {
                refuse_line("a string has an unknown escape");
            }
        }
    }

    /// Each copy goes where its string is in the line, so the copies of one line never meet.
    std::optional<std::string_view> unescape(std::string_view text) {
        if (text.find('\\') == text.npos) {
            return text;
        }
        auto* end = reinterpret_cast<std::uint8_t*>(scratch_.room(text.size() + padding));
        std::string_view plain;
        if (parser_.unescape(reinterpret_cast<const std::uint8_t*>(text.data()), end).get(plain)
            != simdjson::SUCCESS) {
            return std::nullopt;
        }
        char* const copy = copies_.room(line_.size()) + (text.data() - line_.data());
        return std::string_view(copy, plain.copy(copy, plain.size()));
    }

    [[gnu::always_inline]] void check(simdjson::error_code error) const {
        if (error == simdjson::MEMALLOC) [[unlikely]] {
            throw std::bad_alloc();
        }
        if (error != simdjson::SUCCESS) [[unlikely]] {
            refuse_line(error == simdjson::UTF8_ERROR ? "it is not UTF-8" : simdjson::error_message(error));
        }
    }

    /// What the line looks like says more than the parser's `cause` does.
    [[noreturn]] void refuse_line(std::string_view cause) const {
        const std::string_view line = trim(line_);
        if (line.starts_with('#') || line.starts_with("//") || line.starts_with("/*")) {
            cause = "it is a comment, and JSON has none";
        } else if (line.starts_with('[')) {
            cause = "it is an array";
        } else if (!line.starts_with('{')) {
            cause = "it does not start with a brace";
        } else if (line.ends_with('{')) {
            cause = "an object must be on one line, as jq -c writes it";
        } else if (line.ends_with("},") || line.ends_with(",}") || line.ends_with(", }")) {
            cause = "it has a trailing comma";
        }
        throw_as<BadRecord>({"not one JSON object (", cause, ")"});
    }

    simdjson::ondemand::parser parser_;
    std::string_view line_;
    bool has_escapes_ = false;
    Buffer tokens_;
    Buffer scratch_;
    Buffer copies_;
};

} // namespace mapfold::detail
