#pragma once

#include <mapfold/io/file.hpp>
#include <mapfold/io/folder.hpp>

#include <algorithm>
#include <map>

namespace support {

/// A file's bytes.
inline std::string read_file(const std::string& path) {
    const auto file = mapfold::detail::File::open(path);
    std::string bytes;
    char block[1 << 16];
    while (const std::size_t size = file.read(block, sizeof block)) {
        bytes.append(block, size);
    }
    return bytes;
}

/// Creates or replaces a file, and any folders above it.
inline void write_file(const std::string& path, std::string_view bytes) {
    mapfold::detail::make_folders(mapfold::detail::parent_of(path));
    mapfold::detail::File::create(path).write(bytes);
}

using mapfold::detail::exists;

/// The names in a folder, hidden ones too, sorted.
inline std::vector<std::string> list_folder(const std::string& path) {
    std::vector<std::string> names = mapfold::detail::names_in(path);
    std::sort(names.begin(), names.end());
    return names;
}

/// The bytes of files, by their paths.
using Files = std::map<std::string, std::string>;

/// Every file below `path`, by its path from there.
inline Files read_folder(const std::string& path, const std::string& prefix = "") {
    Files files;
    for (const std::string& name : list_folder(path)) {
        if (mapfold::detail::is_folder(path + '/' + name)) {
            files.merge(read_folder(path + '/' + name, prefix + name + '/'));
        } else {
            files[prefix + name] = read_file(path + '/' + name);
        }
    }
    return files;
}

/// A new, empty folder that is removed with all that it holds. `folder / "a.txt"` is a path inside it.
class TempFolder {
public:
    TempFolder() {
        const char* const root = std::getenv("TMPDIR");
        path_ = std::string(root != nullptr ? root : "/tmp") + "/mapfold-test-XXXXXX";
        if (::mkdtemp(path_.data()) == nullptr) {
            mapfold::detail::fail_to("create", path_);
        }
    }
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder() { mapfold::detail::remove_tree(path_); }

    [[nodiscard]] const std::string& path() const { return path_; }
    std::string operator/(std::string_view name) const { return (path_ + '/').append(name); }

    /// Writes a file inside and returns its path.
    std::string write(std::string_view name, std::string_view bytes) const {
        write_file(*this / name, bytes);
        return *this / name;
    }

private:
    std::string path_;
};

/// True if `part` occurs in `text`.
inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

} // namespace support
