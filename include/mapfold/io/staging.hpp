// A result is built beside its target, and takes the target's place in one step.
#pragma once

#include <mapfold/io/folder_lock.hpp>
#include <mapfold/io/interruption.hpp>
#include <mapfold/record/buffer.hpp>

#include <algorithm>
#include <mutex>

namespace mapfold::detail {

/// The empty file that marks a whole result.
inline constexpr std::string_view success_name = "_SUCCESS";

/// The hidden folder `.NAME.mapfold` beside the target `NAME`. It holds a lock, and `new`, the result so far.
class Staging final : Cleanup {
public:
    /// Refuses a target that a live run is writing, and clears what a dead one left.
    explicit Staging(const std::string& target)
        : target_(resolve(target)),
          root_(concat({parent_of(target_), "/.", name_of(target_).substr(0, 240), ".mapfold"})),
          result_(path_in(root_, "new")), previous_(path_in(root_, "old")), moving_(path_in(root_, "moving")),
          lock_(root_) {
        const Uninterrupted hold;
        try {
            take_lock();
            if (!clear()) {
                throw_as<Error>({"cannot clear what an earlier run left in ", printable_path(root_)});
            }
            make_folder(result_);
            inside_ = File::open(result_);
        } catch (...) {
            leave(hold);
            throw;
        }
        hold.add(*this);
    }
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    ~Staging() { leave(Uninterrupted()); }

    /// The target's path, with no links in it.
    [[nodiscard]] const std::string& target() const { return target_; }

    /// Creates one of the result's files, and the folders above it. Messages name it by where it is going.
    /// Any thread may call it.
    [[nodiscard]] File create(const std::string& name) {
        std::string shown = path_in(target_, name);
        const std::lock_guard lock(mutex_);
        const Uninterrupted hold;
        files_.append({name.c_str(), name.size() + 1});
        for (std::size_t slash = 0; (slash = name.find('/', slash + 1)) != std::string::npos;) {
            if (::mkdirat(inside_.descriptor(), name.substr(0, slash).c_str(), 0777) != 0
                && errno != EEXIST) {
                fail_to("create", shown);
            }
        }
        const int file =
            ::openat(inside_.descriptor(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file < 0) {
            fail_to("create", shown);
        }
        return {file, std::move(shown)};
    }

    /// Waits until the disk has the whole result.
    void flush() const {
        // Each flush waits for the disk. For many files, one flush of everything is far quicker.
        if (std::count(files_.data(), files_.data() + files_.size(), '\0') > 64
            && flush_file_system(inside_.descriptor())) {
            return;
        }
        for_each_path(
            [this](const char* path, bool /*is_folder*/) { File::open(path_in(result_, path)).flush(); });
        inside_.flush();
    }

    /// Moves the result into place. A folder that was there is removed, and hands on its permissions.
    void publish(bool replaces) {
        const Uninterrupted hold;
        hold.remove(*this);
        try {
            move_into_place(replaces && exists(target_));
        } catch (...) {
            leave(hold);
            throw;
        }
        // A folder that may be written need not be readable, and then cannot be flushed.
        const File parent(::open(parent_of(target_).c_str(), O_RDONLY | O_CLOEXEC), "");
        const int cause =
            !parent.is_open() || ::fsync(parent.descriptor()) == 0 || errno == EINVAL ? 0 : errno;
        const std::string done = concat({"the result is in ", printable_path(target_), ", but "});
        if (!leave(hold)) {
            throw_as<Error>({done, "the one before it cannot be removed from ", printable_path(root_)});
        }
        if (cause != 0) {
            throw_as<Error>({done, "the disk may not keep it: ", std::generic_category().message(cause)});
        }
    }

private:
    static std::string resolve(const std::string& target) {
        make_folders(parent_of(target));
        const std::string real = real_path(target);
        return real.empty() ? std::string(without_final_slashes(target)) : real;
    }

    void make_folder(const std::string& path, mode_t mode = 0777) const {
        if (::mkdir(path.c_str(), mode) != 0 && (errno != EEXIST || path != root_)) {
            fail_to("create", target_);
        }
    }

    void take_lock() {
        for (auto outcome = FolderLock::Outcome::try_again; outcome != FolderLock::Outcome::taken;) {
            make_folder(root_, 0700);
            const FileStatus found = status_of(root_);
            if (found.st_mode != 0 && (!S_ISDIR(found.st_mode) || !may_use(found))) {
                throw_as<Error>({printable_path(root_), " is in the way, and no run of yours left it there"});
            }
            outcome = lock_.take();
            if (outcome == FolderLock::Outcome::busy) {
                throw_as<Error>({"another run is writing ", printable_path(target_)});
            }
        }
    }

    // In a sticky folder such as /tmp, another user could plant the staging folder and tamper with the
    // result. Elsewhere its owner proves nothing: some file systems give every file the same one.
    [[nodiscard]] bool may_use(const FileStatus& found) const {
        return found.st_uid == ::geteuid() || (status_behind(parent_of(root_)).st_mode & S_ISVTX) == 0;
    }

    void move_into_place(bool replaces) const {
        if (replaces) {
            const mode_t mode = status_of(target_).st_mode & 07777;
            if (mode != (status_of(result_).st_mode & 07777) && ::fchmod(inside_.descriptor(), mode) != 0) {
                fail_to("keep the permissions of", target_);
            }
            if (swap_paths(result_.c_str(), target_.c_str())) {
                return;
            }
            if (std::rename(target_.c_str(), previous_.c_str()) != 0) {
                // overlayfs cannot rename a folder of a lower layer, but can its files.
                if (errno != EXDEV) {
                    fail_to("replace", target_);
                }
                move_files(target_, moving_);
                rename_or_fail(moving_, previous_);
            }
        }
        if (std::rename(result_.c_str(), target_.c_str()) != 0) {
            fail_to("move the result to", target_);
        }
    }

    static void rename_or_fail(const std::string& from, const std::string& to) {
        if (std::rename(from.c_str(), to.c_str()) != 0) {
            fail_to("move", from);
        }
    }

    /// Moves a folder one file at a time, into one that may exist. The target has no _SUCCESS while it is
    /// partial.
    void move_files(const std::string& from, const std::string& to) const {
        if (::mkdir(to.c_str(), status_of(from).st_mode & 07777) != 0 && errno != EEXIST) {
            fail_to("create", to);
        }
        std::vector<std::string> names = names_in(from);
        for (std::string& name : names) {
            if (name == success_name) {
                name.swap(from == target_ ? names.front() : names.back());
            }
        }
        for (const std::string& name : names) {
            const std::string path = path_in(from, name);
            is_folder(path) ? move_files(path, path_in(to, name)) : rename_or_fail(path, path_in(to, name));
        }
        if (::rmdir(from.c_str()) != 0) {
            fail_to("move", from);
        }
    }

    // Where paths cannot be swapped, a run may die between two renames, with the earlier result set aside.
    // That result is put back; once it has been replaced it changes its name, so that no half of it ever is.
    [[nodiscard]] bool clear() const noexcept {
        try {
            const auto remove_result = [this] {
                remove_tree(result_);
                return !exists(result_);
            };
            const bool is_removed = persist(remove_result);
            if (exists(moving_)) {
                move_files(moving_, target_);
            }
            if (exists(previous_)) {
                rename_or_fail(previous_, exists(target_) ? result_ : target_);
            }
            return is_removed && persist(remove_result);
        } catch (const std::exception&) {
            return false;
        }
    }

    /// False if a result is left in the staging folder.
    bool leave(const Uninterrupted& hold) noexcept {
        hold.remove(*this);
        if (!lock_.is_held()) {
            return true;
        }
        const bool is_clear = clear();
        lock_.release();
        persist(
            [&] { return ::rmdir(root_.c_str()) == 0 || errno == ENOENT || !is_clear || lock_.is_wanted(); });
        return is_clear;
    }

    // FUSE and NFS hide a removed file in its folder until they learn that it is closed, which takes a
    // moment.
    static bool persist(auto succeeds) {
        for (useconds_t pause = 100; !succeeds(); pause *= 2) {
            if (pause > 500'000) {
                return false;
            }
            ::usleep(pause);
        }
        return true;
    }

    /// Visits each file that was created, and after it the folders above it. It allocates nothing.
    void for_each_path(auto visit) const {
        for (std::string_view rest = files_.view(); !rest.empty();) {
            const std::string_view name = rest.data();
            rest.remove_prefix(name.size() + 1);
            visit(name.data(), false);
            char folder[PATH_MAX];
            for (std::size_t slash = name.copy(folder, sizeof folder);
                 (slash = name.rfind('/', slash - 1)) != std::string_view::npos;) {
                folder[slash] = '\0';
                visit(folder, true);
            }
        }
    }

    // A signal handler cannot list a folder, so it goes by the names that it was given.
    void clean_up() const noexcept override {
        for_each_path([this](const char* path, bool is_folder) {
            ::unlinkat(inside_.descriptor(), path, is_folder ? AT_REMOVEDIR : 0);
        });
        ::rmdir(result_.c_str());
        lock_.remove_files();
        ::rmdir(root_.c_str());
    }

    std::string target_;
    std::string root_;
    std::string result_;
    std::string previous_;
    std::string moving_;
    FolderLock lock_;
    std::mutex mutex_;
    /// The names of the files that were created, each ended by a 0.
    Buffer files_;
    File inside_;
};

} // namespace mapfold::detail
