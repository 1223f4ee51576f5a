#pragma once

#include <mapfold/io/local_file.hpp>

#include <algorithm>

#include <fnmatch.h>

namespace mapfold::detail {

MAPFOLD_CORE void FileList::add(const ListedFile& file) {
    bytes_ += std::min(file.size, file.range.end) - std::min(file.size, file.range.begin);
    if constexpr (may_use_cluster) {
        if (file.remote || !file.location.empty()) {
            entries_.push_back({file, no_folder, static_cast<std::uint32_t>(unusual_.size())});
            return unusual_.push_back(file);
        }
    }
    const std::string_view path = file.path;
    const std::string_view folder = path.substr(0, path.rfind('/') + 1);
    const std::uint32_t last = entries_.empty() ? no_folder : entries_.back().folder;
    const bool is_neighbour = last != no_folder && folder == names_.c_str() + last;
    entries_.push_back({file, is_neighbour ? last : keep(folder), keep(path.substr(folder.size()))});
}

MAPFOLD_CORE std::uint32_t FileList::keep(std::string_view name) {
    const std::size_t place = names_.size();
    if (place >= no_folder) {
        throw Error("the names of the input files take over 4 GB; give the job fewer at a time");
    }
    names_.append(name).push_back('\0');
    return static_cast<std::uint32_t>(place);
}

MAPFOLD_CORE ListedFile FileList::operator[](std::size_t index) const {
    const auto& [stamp, folder, name] = entries_[index];
    return may_use_cluster && folder == no_folder
        ? unusual_[name]
        : ListedFile{stamp, concat({&names_[folder], &names_[name]})};
}

class InputLister {
public:
    FileList files;

    void add_argument(const std::string& name) {
        if (name == "-" && std::exchange(has_standard_input_, true)) {
            throw UsageError("standard input (-) can be read only once");
        }
        if (!is_pattern(name) || exists(name)) {
            add(name);
        } else if (!add_matches("", name)) {
            throw_as<Error>({"no file matches ", printable_path(name)});
        }
    }

private:
    struct OpenFolder {
        FileStatus status;
        const OpenFolder* parent;
    };

    /// Sampling a file means opening it, which would be slow for all of a long list.
    static constexpr std::size_t most_sampled = 1000;

    static bool is_pattern(std::string_view name) { return name.find_first_of("*?[") != name.npos; }

    /// Any other failure to find a path may hide something that is there.
    static bool is_absent(int cause) { return cause == ENOENT || cause == ENOTDIR; }

    void add(const std::string& path, const OpenFolder* parent = nullptr) {
        const FileStatus status = status_behind(path);
        if (status.st_mode == 0) {
            fail_to("read", input_name(path));
        }
        if (S_ISDIR(status.st_mode) && path != "-") {
            return add_folder(path, {status, parent});
        }
        ListedFile file{stamp_of(status), path};
        if (path == "-" && ::lseek(STDIN_FILENO, 0, SEEK_CUR) != 0) {
            // A pipe, or a file of which another program has had the start.
            file.size = 0;
            file.is_stream = true;
        }
        if (file.size != 0 && files.size() < most_sampled) {
            file.sample = LocalFile(file).sample() & 0x7FFFFFFF;
        }
        files.add(file);
    }

    void add_folder(const std::string& path, const OpenFolder& folder) {
        for (const OpenFolder* above = folder.parent; above != nullptr; above = above->parent) {
            if (is_same_file(above->status, folder.status)) {
                throw_as<Error>(
                    {"cannot read ", printable_path(path), ": it links to a folder that holds it"});
            }
        }
        for (const std::string& name : sorted(names_in(path))) {
            if (!leaves_out(name)) {
                add(path_in(without_final_slashes(path), name), &folder);
            }
        }
    }

    bool leaves_out(std::string_view name) {
        files.hidden += is_hidden(name) && !is_marker(name);
        return is_hidden(name);
    }

    /// Adds what matches `pattern` below `start`, and says whether anything did. This is not left to glob(3),
    /// which takes a folder that it cannot search or finish listing for one with no matches.
    bool add_matches(const std::string& start, std::string_view pattern) {
        const std::size_t wild = pattern.find_first_of("*?[\\");
        if (wild == pattern.npos) {
            return add_if_present(concat({start, pattern}));
        }
        const std::size_t first = pattern.rfind('/', wild) + 1;
        const std::size_t end = std::min(pattern.find('/', wild), pattern.size());
        const std::string folder = concat({start, pattern.substr(0, first)});
        const std::string part(pattern.substr(first, end - first));
        const bool is_last = pattern.find_first_not_of('/', end) == pattern.npos;
        if (!folder.empty() && status_behind(folder).st_mode == 0 && is_absent(errno)) {
            return false;
        }
        std::vector<std::string> names;
        for (const std::string& name : names_in(folder.empty() ? "." : folder)) {
            // As in a shell, a folder on the way is hidden only by a dot.
            const bool may_hide = is_last ? !is_hidden(part) : name[0] == '.' && part[0] != '.';
            if (::fnmatch(part.c_str(), name.c_str(), 0) == 0 && !(may_hide && leaves_out(name))) {
                // With its slash, a folder sorts as the paths below it do.
                names.push_back(concat({name, end < pattern.size() ? "/" : ""}));
            }
        }
        bool has_matched = false;
        for (const std::string& name : sorted(std::move(names))) {
            has_matched |=
                add_matches(concat({folder, name}), pattern.substr(std::min(end + 1, pattern.size())));
        }
        return has_matched;
    }

    bool add_if_present(const std::string& path) {
        if (!exists(path) && is_absent(errno)) {
            return false;
        }
        add(path == "-" ? "./-" : path);
        return true;
    }

    // A heap sort compiles to a fraction of std::sort's code.
    static std::vector<std::string> sorted(std::vector<std::string> names) {
        std::make_heap(names.begin(), names.end());
        std::sort_heap(names.begin(), names.end());
        return names;
    }

    bool has_standard_input_ = false;
};

MAPFOLD_CORE FileList list_inputs(const std::vector<std::string>& names) {
    InputLister lister;
    for (const std::string& name : names) {
        lister.add_argument(name);
    }
    return std::move(lister.files);
}

} // namespace mapfold::detail
