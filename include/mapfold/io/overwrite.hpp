// Which folders a run may replace.
#pragma once

#include <mapfold/io/destination.hpp>
#include <mapfold/io/staging.hpp>
#include <mapfold/record/option_name.hpp>

#include <algorithm>

namespace mapfold::detail {

/// Whether `name` is that of a part, in a built-in format or with `extension`.
constexpr bool is_part_name(std::string_view name, std::string_view extension) {
    if (!name.starts_with("part-r-") && !name.starts_with("part-m-")) {
        return false;
    }
    name.remove_prefix(7);
    const std::size_t digits = std::min(name.find_first_not_of("0123456789"), name.size());
    const std::string_view suffix = name.substr(digits);
    const auto fits = [suffix](std::string_view known) {
        return suffix == known || without_compression_ending(suffix) == known;
    };
    return digits >= 5 && (fits("") || fits(".csv") || fits(".parquet") || fits(extension));
}

/// Refuses an output folder that exists, unless `overwrite` is set and it holds a job's own files and no
/// input.
class OverwriteCheck {
public:
    OverwriteCheck(const OutputSettings& settings, std::string_view extension)
        : folder_(settings.folder), extension_(extension), is_allowed_(settings.overwrite) {}

    [[nodiscard]] bool is_allowed() const { return is_allowed_; }

    void check(const std::string& target, std::span<const std::string> inputs) const {
        if (!exists(target)) {
            return;
        }
        if (!is_folder(target)) {
            refuse("exists and is not a folder");
        }
        if (!is_allowed_) {
            refuse(concat({"already exists; remove it, or ", has_command_line ? "pass " : "set ",
                           option_name("overwrite")}));
        }
        if (status_of(target).st_dev != status_of(parent_of(target)).st_dev) {
            refuse("is a mount point, which cannot be replaced; name a folder inside it");
        }
        require_own_files(target, "");
        for (const std::string& input : inputs) {
            if (lies_in(input, target)) {
                spare("an input", input);
            }
        }
    }

private:
    // A route's folder has no _SUCCESS of its own, which tells it from another job's result. Only those of
    // `route_by`, which are NAME=VALUE, lie inside one another.
    void require_own_files(const std::string& folder, const std::string& route) const {
        if (::faccessat(AT_FDCWD, folder.c_str(), W_OK | X_OK, AT_EACCESS) != 0) {
            fail_to("replace", folder);
        }
        for (const std::string& name : names_in(folder)) {
            const std::string path = path_in(folder, name);
            const std::string shown = route.empty() ? name : path_in(route, name);
            const mode_t mode = status_of(path).st_mode;
            const bool may_be_route = route.empty() ? S_ISDIR(mode) && exists(path_in(folder, success_name))
                                                    : S_ISDIR(mode) && route.find('=') != std::string::npos
                    && name.find('=') != std::string::npos;
            if (may_be_route) {
                require_own_files(path, shown);
            } else if (!S_ISREG(mode) || !(is_part_name(name, extension_) || shown == success_name)) {
                spare("something that is not this kind of output", shown);
            }
        }
    }

    [[noreturn]] void spare(std::string_view what, std::string_view path) const {
        refuse(concat({"holds ", what, ", so ", option_name("overwrite"),
                       " will not replace it: ", printable_path(path)}));
    }

    [[noreturn]] void refuse(std::string_view reason) const {
        throw_as<Error>({"the output ", printable_path(folder_), " ", reason});
    }

    std::string folder_;
    std::string extension_;
    bool is_allowed_;
};

} // namespace mapfold::detail
