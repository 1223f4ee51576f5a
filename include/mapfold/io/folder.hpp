// Paths and folders.
#pragma once

#include <mapfold/io/file.hpp>

#include <climits>
#include <vector>

#include <dirent.h>
#include <sys/stat.h>

namespace mapfold::detail {

using FileStatus = struct stat;

/// The status of the path itself, not of what it links to; all zero if there is nothing there.
inline FileStatus status_of(const std::string& path) {
    FileStatus status{};
    return ::lstat(path.c_str(), &status) == 0 ? status : FileStatus{};
}

inline bool exists(const std::string& path) { return status_of(path).st_mode != 0; }
inline bool is_folder(const std::string& path) { return S_ISDIR(status_of(path).st_mode); }

inline bool is_same_file(const FileStatus& one, const FileStatus& other) {
    return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

/// The status of what a path leads to, where "-" is standard input; all zero if there is nothing.
inline FileStatus status_behind(const std::string& path) {
    FileStatus status{};
    return (path == "-" ? ::fstat(STDIN_FILENO, &status) : ::stat(path.c_str(), &status)) == 0 ? status
                                                                                               : FileStatus{};
}

inline std::string path_in(std::string_view folder, std::string_view name) {
    return concat({folder, "/", name});
}

inline std::string_view without_final_slashes(std::string_view path) {
    while (path.size() > 1 && path.back() == '/') {
        path.remove_suffix(1);
    }
    return path;
}

/// The folder that holds `path`.
inline std::string parent_of(std::string_view path) {
    const std::size_t slash = without_final_slashes(path).rfind('/');
    return std::string(slash == std::string_view::npos ? "."
                                                       : without_final_slashes(path.substr(0, slash + 1)));
}

/// The last name in `path`.
inline std::string_view name_of(std::string_view path) {
    path = without_final_slashes(path);
    return path.substr(path.rfind('/') + 1);
}

/// Spark's rule for what is not input, which keeps a job's markers out of the next job. `_k=a` is a column.
inline bool is_hidden(std::string_view name) {
    return name.starts_with('.') || (name.starts_with('_') && name.find('=') == name.npos);
}

/// A hidden file that surely holds no data.
inline bool is_marker(std::string_view name) { return name == "_SUCCESS" || name.ends_with(".crc"); }

/// The absolute path, with no links in it, of something that exists; else empty.
inline std::string real_path(const std::string& path) {
    char resolved[PATH_MAX];
    return ::realpath(path.c_str(), resolved) != nullptr ? resolved : "";
}

/// Whether `path`, where "-" is standard input, leads to the real path `folder` or to something in it.
inline bool lies_in(const std::string& path, std::string_view folder) {
    return path_in(real_path(path == "-" ? "/dev/stdin" : path), "").starts_with(path_in(folder, ""));
}

/// Creates a folder and those above it, as far as they are missing.
inline void make_folders(const std::string& path) {
    if (exists(path)) {
        return;
    }
    if (const std::string parent = parent_of(path); parent != path) {
        make_folders(parent);
    }
    if (::mkdir(path.c_str(), 0777) != 0 && errno != EEXIST) {
        fail_to("create the folder", path);
    }
}

/// What a folder holds, in no order.
inline std::vector<std::string> names_in(const std::string& path) {
    struct Listing {
        DIR* entries;
        ~Listing() { ::closedir(entries); }
    };
    DIR* const entries = ::opendir(path.c_str());
    if (entries == nullptr) {
        fail_to("list", path);
    }
    const Listing listing{entries};
    std::vector<std::string> names;
    // Only errno tells a failure from the end.
    for (const dirent* entry = nullptr; errno = 0, (entry = ::readdir(entries)) != nullptr;) {
        if (const std::string_view name = entry->d_name; name != "." && name != "..") {
            names.push_back(std::string(name));
        }
    }
    if (errno != 0) {
        fail_to("list", path);
    }
    return names;
}

/// Removes as much of a file or a folder as it can. It follows no links.
inline void remove_tree(const std::string& path) noexcept {
    if (std::remove(path.c_str()) == 0 || (errno != ENOTEMPTY && errno != EEXIST)) {
        return;
    }
    try {
        for (const std::string& name : names_in(path)) {
            remove_tree(path_in(path, name));
        }
    } catch (const std::exception&) {
        return;
    }
    ::rmdir(path.c_str());
}

/// Where temporary files go unless the user says: beside the output, since /tmp is often held in memory.
inline std::string default_tmp(const std::string& output) {
    return output.empty() ? "/var/tmp" : parent_of(output);
}

} // namespace mapfold::detail
