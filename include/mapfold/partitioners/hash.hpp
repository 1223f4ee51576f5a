#pragma once

#include <mapfold/partitioners/java_hash.hpp>
#include <mapfold/partitioners/key_text.hpp>
#include <mapfold/partitioners/partitioner.hpp>

namespace mapfold {
namespace detail {

/// The `hashCode` of the Writable that would hold `key`.
template <class Key>
constexpr std::uint32_t writable_hash(const Key& key) {
    if constexpr (Transparent<Key>) {
        return writable_hash(Representation<Key>::to(key));
    } else if constexpr (Optional<Key>) {
        return key ? writable_hash(*key) : 0;
    } else if constexpr (Enum<Key>) {
        return writable_hash(static_cast<std::underlying_type_t<Key>>(key));
    } else if constexpr (std::same_as<Key, bool>) {
        return key ? 0 : 1;
    } else if constexpr (Integer<Key> && !std::same_as<Key, char>) {
        return static_cast<std::uint32_t>(key);
    } else if constexpr (Floating<Key>) {
        const Key one_nan = key == key ? key : std::numeric_limits<Key>::quiet_NaN();
        return static_cast<std::uint32_t>(std::bit_cast<bits_t<Key>>(one_nan));
    } else {
        JavaHash hash{1};
        write_key_bytes(hash, key);
        return hash.value;
    }
}

} // namespace detail

/// The type of `Hash`.
struct HashPartitioner {
    static constexpr std::string_view name = "Hash";
    static constexpr bool never_fails = true;

    template <detail::KeyArgument Key>
    constexpr std::size_t operator()(const Key& key, std::size_t parts) const {
        return detail::JavaHash{detail::writable_hash(detail::as_key(key))}.part(parts);
    }
};

/// Hadoop's HashPartitioner, and the default. A string hashes as Text, a number as the Writable of its type,
/// and a tuple or struct as the Text of its fields joined by tabs.
inline constexpr HashPartitioner Hash{};

} // namespace mapfold
