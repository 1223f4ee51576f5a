// Tells compressed files, archives and binary tables from text.
#pragma once

#include <mapfold/record/lanes.hpp>

namespace mapfold::detail {

/// How a file in some format starts, and how its name usually ends.
struct Packing {
    std::string_view format;
    std::string_view ending;
    std::string_view signature;
    std::size_t offset = 0;
    /// A text could start so too, and is known by having no control characters.
    bool is_weak = false;
};

// Some signatures hold zeros.
using std::string_view_literals::operator""sv;

inline constexpr Packing packings[] = {
    {"gzip", ".gz", "\x1F\x8B"},
    {"zstd", ".zst", "\x28\xB5\x2F\xFD"},
    {"zstd", "", "\x2A\x4D\x18", 1},
    {"bzip2", "", "1AY&SY", 4},
    {"bzip2", ".bz2", "BZh", 0, true},
    {"xz", ".xz", "\xFD\x37zXZ"},
    {"lzma", ".lzma", "\x5D\0\0"sv},
    {"lzip", ".lz", "LZIP\x01"},
    {"lzop", ".lzo", "\x89LZO\0"sv},
    {"lz4", ".lz4", "\x04\x22\x4D\x18"},
    {"lz4", "", "\x02\x21\x4C\x18"},
    {"compress", ".Z", "\x1F\x9D"},
    {"pack", "", "\x1F\x1E"},
    {"deflate", ".deflate", "\x78\x9C", 0, true},
    {"deflate", ".zlib", "\x78\x01"},
    {"deflate", ".zz", "\x78\xDA", 0, true},
    {"deflate", ".lzo_deflate", "\x78\x5E", 0, true},
    {"Snappy", ".snappy", "\x82SNAPPY"},
    {"Snappy", ".sz", "sNaPpY", 4},
    {"Brotli", ".br", ""},
    {"zip", ".zip", "PK\x03\x04"},
    {"zip", "", "PK\x05\x06"},
    {"7z", ".7z", "7z\xBC\xAF\x27\x1C"},
    {"RAR", ".rar", "Rar!\x1A\x07"},
    {"tar", ".tar", "ustar\0"sv, 257},
    {"tar", "", "ustar  \0"sv, 257},
    {"SequenceFile", "", "SEQ\x06"},
    {"SequenceFile", "", "SEQ\x05"},
    {"SequenceFile", "", "SEQ\x04"},
    {"RCFile", "", "RCF\x01"},
    {"Avro", ".avro", "Obj\x01"},
    {"ORC", ".orc", "ORC", 0, true},
    {"Parquet", ".parquet", "PAR1\x15"},
    {"Parquet", "", "PAR1", 0, true},
    {"Arrow", ".arrow", "ARROW1\0"sv},
    {"SQLite", "", "SQLite format 3\0"sv},
    {"HDF5", "", "\x89HDF"},
    {"Excel", "", "\xD0\xCF\x11\xE0"},
};

/// How much of a file `packing_of` looks at.
inline constexpr std::size_t packing_head = 512;

/// Hadoop's Snappy, LZ4 and LZO files have no signature. They start with the sizes of a block before and
/// after compression, each in four bytes.
inline bool starts_hadoop_block(std::string_view head) {
    const auto number = [head](std::size_t at) { return __builtin_bswap32(load<std::uint32_t>(&head[at])); };
    return head.size() > 8 && number(0) != 0 && number(0) < 1 << 21 && number(4) != 0
        && number(4) <= number(0) + number(0) / 6 + 32;
}

/// The format of a file that starts with `head`; empty if it may be text. `is_wide` is for a text, such as
/// UTF-16, in which zeros and control characters mean nothing.
inline std::string_view packing_of(std::string_view head, std::string_view path, bool is_wide) {
    // Hive separates its fields with the bytes 1 to 3, and terminals' logs have escapes.
    std::uint16_t controls = 0;
    for (const char c : head) {
        controls += c == 0 || (c > 3 && c < 8) || (c > 13 && c < 26);
    }
    const bool is_binary = controls != 0 && !is_wide;
    for (const auto& [format, ending, signature, offset, is_weak] : packings) {
        if (!signature.empty() && head.size() > offset && head[offset] == signature[0]
            && head.substr(offset).starts_with(signature)
            && (is_weak ? is_binary : !is_wide || offset != 0 || signature.find('\0') == signature.npos)) {
            return format;
        }
    }
    if (!is_binary && head.size() > 8) {
        return {};
    }
    // Only its name tells of a file that has no signature, or was cut off or damaged within it.
    for (const auto& [format, ending, signature, offset, is_weak] : packings) {
        const bool is_stub = !signature.empty() && offset == 0 && signature.starts_with(head);
        if (!ending.empty() && path.ends_with(ending) && (is_binary || is_stub)) {
            return format;
        }
    }
    return !is_wide && starts_hadoop_block(head) ? "Hadoop's Snappy, LZ4 or LZO" : "";
}

} // namespace mapfold::detail
