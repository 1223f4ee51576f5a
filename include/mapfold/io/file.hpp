// Open files and mapped memory, each with one owner.
#pragma once

#include <mapfold/io/system.hpp>
#include <mapfold/linkage.hpp>
#include <mapfold/record/error.hpp>
#include <mapfold/text/printable.hpp>

#include <new>
#include <span>
#include <system_error>
#include <utility>

#include <poll.h>

namespace mapfold::detail {

/// Whoever read standard output has gone, as `head` does.
struct ClosedPipe : Error {
    ClosedPipe() : Error("cannot write standard output: its reader has gone") {}
};

/// The name of the one `File` that throws `ClosedPipe`.
inline constexpr std::string_view standard_output = "standard output";

MAPFOLD_BEGIN_COLD
/// Throws "cannot ACTION NAME: cause", with the cause that `errno` holds.
[[noreturn]] inline void fail_to(std::string_view action, std::string_view name) {
    const std::string cause = std::generic_category().message(errno);
    throw_as<Error>({"cannot ", action, " ", printable_path(name), ": ", cause});
}

/// How many of `files` are ready, after waiting up to `milliseconds` for one; -1 is no limit.
inline int poll_for(std::span<pollfd> files, int milliseconds) {
    const int count = ::poll(files.data(), files.size(), milliseconds);
    if (count < 0 && errno != EINTR && errno != EAGAIN) {
        fail_to("wait for", "a pipe");
    }
    return count < 0 ? 0 : count;
}
MAPFOLD_END_COLD

/// An open file. Every failure is an `Error` that names it and the cause.
class File {
public:
    File() = default;

    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
    [[nodiscard]] const std::string& name() const { return name_; }

    MAPFOLD_BEGIN_COLD
    /// Takes over `descriptor`. Messages call the file `name`.
    File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {
        // If a standard descriptor was closed at the start, this file must not pass for it.
        if (descriptor >= 0 && descriptor <= STDERR_FILENO) {
            const bool is_inherited = ::fcntl(descriptor, F_GETFD) == 0;
            descriptor_ = ::fcntl(descriptor, is_inherited ? F_DUPFD : F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
            ::close(descriptor);
            if (descriptor_ < 0) {
                fail_to("open", name_);
            }
        }
    }
    File(File&& other) noexcept
        : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}
    File& operator=(File other) noexcept {
        std::swap(descriptor_, other.descriptor_);
        name_.swap(other.name_);
        return *this;
    }
    ~File() {
        if (descriptor_ >= 0) {
            ::close(descriptor_);
        }
    }

    /// Opens a file to read, unless `flags` say otherwise.
    static File open(const std::string& path, int flags = O_RDONLY) {
        std::string name = path;
        return checked(::open(path.c_str(), flags | O_CLOEXEC, 0666), std::move(name), "open");
    }

    /// An empty file to write, in place of any that was there.
    static File create(const std::string& path) { return open(path, O_WRONLY | O_CREAT | O_TRUNC); }

    /// A private file with no name, which is gone when it is closed or the process is killed.
    static File temporary(const std::string& folder) {
        std::string name = concat({"a temporary file in ", folder});
        return checked(open_nameless(folder), std::move(name), "create");
    }

    /// Another handle on an open descriptor, such as `STDIN_FILENO`.
    static File duplicate(int descriptor, std::string name) {
        return checked(::fcntl(descriptor, F_DUPFD_CLOEXEC, 3), std::move(name), "use");
    }

    /// Returns the count of bytes read, which is short of `size` only at the end of the file.
    std::size_t read(char* to, std::size_t size) const {
        return transfer(size, POLLIN,
                        [&](std::size_t done) { return ::read(descriptor_, to + done, size - done); });
    }
    std::size_t read_at(char* to, std::size_t size, std::uint64_t offset) const {
        return transfer(size, POLLIN, [&](std::size_t done) {
            return ::pread(descriptor_, to + done, size - done, static_cast<off_t>(offset + done));
        });
    }

    /// Reads bytes that the run itself wrote, so all of them must be there.
    void read_back(char* to, std::size_t size, std::uint64_t offset) const {
        if (read_at(to, size, offset) != size) {
            throw Error("a temporary file was cut short while the run was using it");
        }
    }

    void write(std::string_view bytes) const {
        transfer(bytes.size(), POLLOUT, [&](std::size_t done) {
            return ::write(descriptor_, bytes.data() + done, bytes.size() - done);
        });
    }
    void write_at(std::string_view bytes, std::uint64_t offset) const {
        transfer(bytes.size(), POLLOUT, [&](std::size_t done) {
            return ::pwrite(descriptor_, bytes.data() + done, bytes.size() - done,
                            static_cast<off_t>(offset + done));
        });
    }

    /// Waits until the disk has what was written, where the file system offers that.
    void flush() const {
        if (::fsync(descriptor_) != 0 && errno != EINVAL) {
            fail_to("write", name_);
        }
    }

    /// Closes a file that was written. A network file system may report a failed write only now.
    void close() {
        if (::close(std::exchange(descriptor_, -1)) != 0 && errno != EINTR) {
            fail_to("write", name_);
        }
    }

private:
    static File checked(int descriptor, std::string&& name, std::string_view action) {
        if (descriptor < 0) {
            fail_to(action, name);
        }
        return {descriptor, std::move(name)};
    }

    std::size_t transfer(std::size_t size, short direction, auto step) const {
        std::size_t done = 0;
        while (done < size) {
            const ssize_t moved = step(done);
            if (moved > 0) {
                done += static_cast<std::size_t>(moved);
            } else if (moved < 0) {
                wait_or_fail(direction);
            } else if (direction == POLLIN) {
                break;
            }
        }
        return done;
    }

    // The parent process may have left a pipe or a terminal in non-blocking mode.
    void wait_or_fail(short direction) const {
        if (errno == EAGAIN) {
            pollfd ready{descriptor_, direction, 0};
            poll_for({&ready, 1}, -1);
        } else if (errno == EPIPE && name_ == standard_output) {
            throw ClosedPipe();
        } else if (errno != EINTR) {
            fail_to(direction == POLLIN ? "read" : "write", name_);
        }
    }
    MAPFOLD_END_COLD

    int descriptor_ = -1;
    std::string name_;
};

/// Memory mapped from the system, and given back at once when this is destroyed.
class Pages {
public:
    static constexpr std::size_t huge_page = std::size_t{2} << 20;

    Pages() = default;

    /// Zeroed bytes, on huge pages if they fill one. Throws `std::bad_alloc`.
    explicit Pages(std::size_t bytes) : size_(bytes) {
        // Mapping a huge page too much leaves room to start on a boundary. The slack is given back.
        const std::size_t slack = bytes >= huge_page ? huge_page : 0;
        map(bytes + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
        if (slack != 0) {
            const std::size_t before =
                (huge_page - reinterpret_cast<std::uintptr_t>(data_) % huge_page) % huge_page;
            const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
            unmap(data_, before);
            data_ += before;
            unmap(data_ + (bytes + page - 1) / page * page, slack - before);
            advise_huge_pages(data_, bytes);
        }
    }

    /// The first `bytes` of `file`, to read only.
    Pages(const File& file, std::size_t bytes) : size_(bytes) {
        map(bytes, PROT_READ, MAP_SHARED, file.descriptor());
    }

    Pages(Pages&& other) noexcept
        : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
    Pages& operator=(Pages other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        return *this;
    }
    ~Pages() { unmap(data_, size_); }

    [[nodiscard]] char* data() const { return data_; }
    [[nodiscard]] std::size_t size() const { return size_; }

    /// Stops a file's pages from counting as resident. They come back when they are next read.
    void evict() const { ::madvise(data_, size_, MADV_DONTNEED); }

private:
    void map(std::size_t bytes, int protection, int flags, int descriptor) {
        void* const start = size_ == 0 ? nullptr : ::mmap(nullptr, bytes, protection, flags, descriptor, 0);
        if (start == MAP_FAILED) {
            throw std::bad_alloc();
        }
        data_ = static_cast<char*>(start);
    }

    static void unmap(char* start, std::size_t bytes) {
        if (bytes != 0) {
            ::munmap(start, bytes);
        }
    }

    char* data_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace mapfold::detail
