#pragma once

#include <mapfold/record/fields.hpp>

#include <cstdint>

namespace mapfold {

/// The type of `TotalOrder`. It has no call operator, since a key's part depends on all the other keys.
struct TotalOrderPartitioner {
    static constexpr std::string_view name = "TotalOrder";
    static constexpr bool never_fails = true;

    /// The part of the key that follows `records_before` of `all_records`.
    static constexpr std::size_t part_of(std::uint64_t records_before, std::uint64_t all_records,
                                         std::size_t parts) {
        return static_cast<std::size_t>(detail::UInt128{records_before} * parts / all_records);
    }
};

/// The parts, read in order, are one sorted sequence, and none holds more than its share of the records plus
/// those of one key. It needs no sample: the run counts the records, after `combine`.
inline constexpr TotalOrderPartitioner TotalOrder{};

} // namespace mapfold
