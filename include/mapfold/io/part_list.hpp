// Numbering and naming the parts of an output.
#pragma once

#include <mapfold/io/destination.hpp>

#include <cstdio>

namespace mapfold {

struct PartStats;

namespace detail {

MAPFOLD_BEGIN_COLD
inline void require_plain_name(std::string_view route) {
    if (route.empty() || route == "." || route == ".." || route.find('/') != std::string_view::npos) {
        throw_as<UsageError>({"the route \"", printable(route), "\" is not a plain name for a folder"});
    }
}

/// The parts are numbered `route * parts + index`, and all exist, unless a derived class says otherwise.
class PartList {
public:
    PartList(const OutputSettings& settings, const AnyFormat& format)
        : routes_(settings.routes), per_route_(settings.only_part ? 1 : settings.parts),
          first_index_(settings.only_part.value_or(0)), kind_(settings.map_only ? 'm' : 'r') {
        suffix_ = concat({format.extension, format.compresses ? "" : ending_of(settings.compression)});
    }
    virtual ~PartList() = default;

    /// Whether the parts are known before the run.
    [[nodiscard]] virtual bool is_fixed() const { return true; }
    [[nodiscard]] virtual std::size_t size() const {
        return per_route_ * (routes_.empty() ? 1 : routes_.size());
    }
    [[nodiscard]] std::size_t per_route() const { return per_route_; }

    /// A part's path inside the output folder, such as "part-r-00003" or "valid/part-r-00000.csv.gz".
    [[nodiscard]] virtual std::string name(std::size_t part) const {
        return routes_.empty() ? file_name(part)
                               : concat({routes_[part / per_route_], "/", file_name(part % per_route_)});
    }

    /// Turns the parts' figures, by number, into the list that the user sees.
    virtual void arrange(std::vector<PartStats>& /*parts*/) const {}

protected:
    [[nodiscard]] std::string file_name(std::size_t index) const {
        char stem[32];
        std::snprintf(stem, sizeof stem, "part-%c-%05zu", kind_, first_index_ + index);
        return concat({stem, suffix_});
    }

private:
    std::vector<std::string> routes_;
    std::size_t per_route_;
    std::size_t first_index_;
    char kind_;
    std::string suffix_;
};
MAPFOLD_END_COLD

} // namespace detail
} // namespace mapfold
