// What the engine knows of the place that its output goes to.
#pragma once

#include <mapfold/formats/any_format.hpp>
#include <mapfold/linkage.hpp>

namespace mapfold::detail {

/// How the name of a compressed file ends.
constexpr std::string_view ending_of(Compression compression) {
    return compression == Compression::gzip ? ".gz" : compression == Compression::zstd ? ".zst" : "";
}

constexpr std::string_view without_compression_ending(std::string_view name) {
    for (const Compression compression : {Compression::gzip, Compression::zstd}) {
        if (name.ends_with(ending_of(compression))) {
            return name.substr(0, name.size() - ending_of(compression).size());
        }
    }
    return name;
}

/// Part files are numbered with five digits, so that their names sort as their numbers do.
inline constexpr std::size_t max_parts = 100'000;

class PartList;
struct OutputSettings;
using ListParts = std::unique_ptr<PartList> (*)(const OutputSettings&, const AnyFormat&);

struct OutputSettings {
    /// Empty for standard output, which gets the parts in order.
    std::string folder{};
    /// For each route.
    std::size_t parts = 1;
    /// The folders of `route`.
    std::vector<std::string> routes{};
    /// The names of `route_by`, and how it lists its parts.
    std::vector<std::string> folder_names{};
    ListParts list_parts = nullptr;
    /// For a task of a cluster: every record goes to the part of this number.
    std::optional<std::size_t> only_part{};
    bool map_only = false;
    bool overwrite = false;
    /// Whether a commit waits for the disk.
    bool is_durable = true;
    Compression compression = Compression::none;
    /// Where parts wait for their turn; empty for `default_tmp(folder)`.
    std::string tmp{};
    /// The whole run's, of which the output takes its shares.
    std::size_t memory = std::size_t{64} << 20;
    std::size_t threads = 1;
    /// The paths that are being read, which `overwrite` must spare.
    std::vector<std::string> inputs{};
};

/// Takes the bytes of a run's parts. Destroyed before `commit`, it leaves no files behind.
class Destination {
public:
    Destination() = default;
    Destination(const Destination&) = delete;
    Destination& operator=(const Destination&) = delete;
    virtual ~Destination() = default;

    /// Adds whole records to the end of a part, by its number in the `PartList`. One thread at a time may
    /// call it.
    virtual void append(std::size_t part, std::string_view bytes, std::size_t records) = 0;

    /// `append` leaves the preparing, compressing and writing to any thread that calls `help`.
    [[nodiscard]] virtual bool needs_help() const { return false; }
    virtual void help() {}

    /// After the last `append`, any threads may call this until it is false, to share the work of `commit`.
    virtual bool close_some() { return false; }

    /// Every part is whole.
    virtual void commit() = 0;
};

/// Opens the place that `settings` name, and refuses at once whatever can be refused before the job has run.
std::unique_ptr<Destination> open_output(const OutputSettings& settings, const PartList& parts,
                                         const AnyFormat& format);

} // namespace mapfold::detail
