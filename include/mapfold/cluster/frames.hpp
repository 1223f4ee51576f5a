// How a job talks to its Spark driver; tools/spark/Frame.java is the other end.
//
//     frame: tag (1 byte) | size (4 bytes) | fields        field: a number (8 bytes), or a size and its bytes
//
// Sizes and numbers are big-endian.
#pragma once

#include <mapfold/io/file.hpp>
#include <mapfold/record/buffer.hpp>

#include <vector>

namespace mapfold::detail {

enum class Tag : char {
    request = 'Q',
    assignment = 'A',
    bounds = 'L',
    block = 'B',
    ranged_block = 'G',
    output = 'O',
    read = 'D',
    report = 'R',
    miscut = 'M',
    failure = 'F',
    end = 'E',
};

inline constexpr std::string_view executor_gone = "the Spark task that started this program has gone";

/// Gathers fields, to send them as a frame or as one field of another.
class FieldWriter {
public:
    FieldWriter& number(std::uint64_t value) {
        char bytes[sizeof value];
        store(bytes, __builtin_bswap64(value));
        bytes_.append(bytes, sizeof value);
        return *this;
    }

    FieldWriter& text(std::string_view value) {
        number(value.size()).bytes_.append(value);
        return *this;
    }

    FieldWriter& numbers(std::span<const std::size_t> values) {
        number(values.size());
        for (const std::size_t value : values) {
            number(value);
        }
        return *this;
    }
    FieldWriter& texts(const std::vector<std::string>& values) {
        number(values.size());
        for (const std::string& value : values) {
            text(value);
        }
        return *this;
    }

    [[nodiscard]] std::string_view view() const { return bytes_; }

    /// `rest` follows the fields as it is, which saves a copy of a large block.
    void send(const File& file, Tag tag, std::string_view rest = {}) const {
        if (bytes_.size() + rest.size() > std::size_t{1} << 30) {
            throw Error("cannot pass more than 1 GB to Spark in one piece");
        }
        char header[5] = {static_cast<char>(tag)};
        store(header + 1, __builtin_bswap32(static_cast<std::uint32_t>(bytes_.size() + rest.size())));
        file.write(concat({{header, sizeof header}, bytes_}));
        file.write(rest);
    }

private:
    std::string bytes_;
};

class FieldReader {
public:
    explicit FieldReader(std::string_view bytes) : bytes_(bytes) {}

    std::uint64_t number() { return __builtin_bswap64(load<std::uint64_t>(take(8).data())); }
    std::string_view text() { return take(number()); }
    std::vector<std::string> texts() {
        std::vector<std::string> values;
        for (std::uint64_t left = number(); left > 0; --left) {
            values.emplace_back(text());
        }
        return values;
    }
    [[nodiscard]] std::string_view rest() const { return bytes_; }

private:
    std::string_view take(std::uint64_t size) {
        if (size > bytes_.size()) {
            throw Error("a message from the Spark driver is cut off");
        }
        return {std::exchange(bytes_, bytes_.substr(size)).data(), size};
    }

    std::string_view bytes_;
};

/// The frame last read. Its bytes are padded.
class Frame {
public:
    Tag tag = Tag::end;

    /// False if the file ends first. It reads no further than the frame, since a file's bytes may follow.
    bool read(const File& file) {
        char header[5];
        if (file.read(header, sizeof header) != sizeof header) {
            return false;
        }
        tag = static_cast<Tag>(header[0]);
        const std::size_t size = __builtin_bswap32(load<std::uint32_t>(header + 1));
        char* const start = bytes_.as_array<char>(size);
        bytes_.commit(start + file.read(start, size));
        return bytes_.size() == size;
    }

    /// Reads a frame that must come.
    FieldReader expect(const File& file) {
        if (!read(file)) {
            throw Error(std::string(executor_gone));
        }
        return fields();
    }

    [[nodiscard]] FieldReader fields() const { return FieldReader(bytes_.view()); }

private:
    Buffer bytes_;
};

} // namespace mapfold::detail
