#pragma once

#include <mapfold/partitioners/java_hash.hpp>
#include <mapfold/partitioners/key_text.hpp>
#include <mapfold/partitioners/partitioner.hpp>
#include <mapfold/record/error.hpp>

namespace mapfold {

/// Hadoop's BinaryPartitioner, with offsets that may be chosen at run time. See `Binary`.
struct BinaryPartitioner {
    static constexpr std::string_view name = "Binary";

    /// The offset of the first byte that is hashed; a negative one counts from the key's end.
    int left;
    /// That of the last byte.
    int right;

    /// By default, the whole key.
    constexpr explicit BinaryPartitioner(int left_offset = 0, int right_offset = -1)
        : left(left_offset), right(right_offset) {}

    template <detail::KeyArgument Key>
    constexpr std::size_t operator()(const Key& key, std::size_t parts) const {
        if constexpr (std::convertible_to<const Key&, std::string_view>) {
            return hash(key).part(parts);
        } else {
            detail::KeyText text;
            detail::write_key_bytes(text, key);
            return hash(text.view()).part(parts);
        }
    }

private:
    /// Java's (offset + size) % size, which is negative for an offset far enough before the start.
    static constexpr std::int64_t wrap(std::int64_t offset, std::int64_t size) {
        const std::int64_t within = offset < 0 ? offset + size : offset;
        return within >= 0 && within < size ? within : within % size;
    }

    [[nodiscard]] constexpr detail::JavaHash hash(std::string_view key) const {
        detail::JavaHash result{1};
        if (key.empty()) {
            return result;
        }
        const std::int64_t first = wrap(left, std::ssize(key));
        const std::int64_t last = wrap(right, std::ssize(key));
        if (first <= last) {
            if (first < 0) {
                throw_too_short(key);
            }
            result.append({key.data() + first, static_cast<std::size_t>(last - first + 1)});
        }
        return result;
    }

    [[noreturn, gnu::cold]] void throw_too_short(std::string_view key) const {
        detail::throw_as<Error>({"Binary<", std::to_string(left), ", ", std::to_string(right),
                                 "> starts before the first byte of the key \"", detail::printable(key),
                                 "\""});
    }
};

/// Hashes the key's bytes from `Left` through `Right`, counted from 0. Negative offsets count from the end,
/// and offsets past the end wrap around.
template <int Left = 0, int Right = -1>
inline constexpr BinaryPartitioner Binary{Left, Right};

} // namespace mapfold
