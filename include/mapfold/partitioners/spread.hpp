#pragma once

#include <mapfold/partitioners/partitioner.hpp>
#include <mapfold/record/stable_hash.hpp>

namespace mapfold {

/// The type of `Spread`.
struct SpreadPartitioner {
    static constexpr std::string_view name = "Spread";
    static constexpr bool never_fails = true;

    template <detail::KeyArgument Key>
    constexpr std::size_t operator()(const Key& key, std::size_t parts) const {
        return static_cast<std::size_t>(detail::UInt128{detail::stable_hash(detail::as_key(key))} * parts
                                        >> 64);
    }
};

/// A well-mixed hash, the same on every compiler and machine, for keys that `Hash` piles up.
inline constexpr SpreadPartitioner Spread{};

} // namespace mapfold
