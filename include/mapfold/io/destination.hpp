// What the engine knows of the place that its output goes to.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace mapfold {

/// How the parts are compressed. A build needs `MAPFOLD_WITH_ZLIB` for gzip and `MAPFOLD_WITH_ZSTD` for zstd.
enum class Compression { none, gzip, zstd };

namespace detail {

/// Part files are numbered with five digits, so that their names sort as their numbers do.
inline constexpr std::size_t max_parts = 100'000;

/// Takes the bytes of a run's parts. Destroyed before `commit`, it leaves no files behind.
class Destination {
public:
    Destination() = default;
    Destination(const Destination&) = delete;
    Destination& operator=(const Destination&) = delete;
    virtual ~Destination() = default;

    /// Adds to the end of one part: with routes, part `route * parts + index`. One thread at a time may call
    /// it.
    virtual void append(std::size_t part, std::string_view bytes) = 0;

    /// Every part is whole.
    virtual void commit() = 0;
};

struct OutputSettings {
    /// Empty for standard output, which gets the parts in order.
    std::string folder{};
    /// For each route.
    std::size_t parts = 1;
    std::vector<std::string> routes{};
    bool map_only = false;
    bool overwrite = false;
    Compression compression = Compression::none;
    /// Where parts wait for their turn; empty for `default_tmp(folder)`.
    std::string tmp{};
    /// For all the parts together.
    std::size_t buffer_bytes = std::size_t{4} << 20;
    /// The paths that are being read, which `overwrite` must spare.
    std::vector<std::string> inputs{};
};

} // namespace detail
} // namespace mapfold
