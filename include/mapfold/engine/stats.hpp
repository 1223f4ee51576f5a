#pragma once

#include <mapfold/plan/context.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mapfold {
namespace detail {

/// Totals by name, in the order of the names.
using Counts = std::vector<std::pair<std::string, std::int64_t>>;

void add_count(Counts& counts, std::string_view name, std::uint64_t count);
void add_counts(Counts& counts, const Counts& more);

} // namespace detail

/// The load on one part of the output.
struct PartStats {
    /// Its path inside the output folder.
    std::string name{};
    /// The records that its reducer was given.
    std::uint64_t records_in = 0;
    /// The records written to it.
    std::uint64_t records_out = 0;
    /// Their size before any compression.
    std::uint64_t bytes = 0;
};

/// One of the keys with the most records.
struct HeavyKey {
    /// As a message shows it.
    std::string key{};
    /// The records that the reducer was given for it.
    std::uint64_t records = 0;
    /// An index into `RunStats::parts`.
    std::size_t part = 0;
};

/// What a run did: the figures behind the summary and `--stats`.
struct RunStats {
    /// Records read.
    std::uint64_t records_in = 0;
    /// Bytes read.
    std::uint64_t bytes_in = 0;
    /// Bad records passed over.
    std::uint64_t records_skipped = 0;
    /// Pairs that the mapper emitted.
    std::uint64_t records_mapped = 0;
    /// Pairs left after combining on the map side.
    std::uint64_t records_shuffled = 0;
    /// Records in the result.
    std::uint64_t records_out = 0;
    /// Bytes written to temporary files for want of memory.
    std::uint64_t bytes_spilled = 0;
    /// Text keys that have none of the fields that the partitioner asks for.
    std::uint64_t keys_without_field = 0;
    /// Threads used.
    std::size_t threads = 0;
    /// Wall time.
    double seconds = 0;
    /// The name of the last round's partitioner.
    std::string partitioner{};
    /// Whether a combiner ran.
    bool combined = false;
    /// The combiners taken on trust through `assume_lawful`.
    std::vector<std::string> assumed_lawful{};
    /// Every part, in order.
    std::vector<PartStats> parts{};
    /// The keys with the most records, heaviest first.
    std::vector<HeavyKey> heaviest{};
    /// What the job counted, by name.
    detail::Counts counters{};
    /// What the input held besides records, such as "hidden files" and "title lines".
    detail::Counts passed_over{};
    /// For each optional field that a source looked for, how many records had it.
    detail::Counts optional_fields{};

    /// The total of one counter; 0 if nothing was added to it.
    [[nodiscard]] std::int64_t counter(std::string_view name) const {
        for (const auto& [known, total] : counters) {
            if (known == name) {
                return total;
            }
        }
        return 0;
    }
};

} // namespace mapfold
