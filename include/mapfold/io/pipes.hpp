// The pipes that a run reads. One program may be writing several, as `tee` does, and then none can be read to
// its end before the others. So a reader whose pipe is idle moves what waits in unread pipes to temporary
// files. A pipe that the job reads twice is kept in such a file too.
#pragma once

#include <mapfold/io/byte_stream.hpp>
#include <mapfold/io/local_file.hpp>

#include <list>

namespace mapfold::detail {

class Pipe {
public:
    const ListedFile listed;
    bool is_read_twice = false;
    /// When a reader last asked for bytes, or else when the run started.
    std::atomic<Clock::time_point> last_read = Clock::now();

    Pipe(ListedFile file, std::string tmp) : listed(std::move(file)), tmp_(std::move(tmp)) {}

    /// What to poll; -1 once it has ended. It stays open for as long as the pipe lives.
    int descriptor() {
        const std::lock_guard lock(mutex_);
        return to_poll();
    }

    /// Whether reading at `position` needs nothing more of the writer.
    bool has(std::uint64_t position) {
        const std::lock_guard lock(mutex_);
        last_read = Clock::now();
        return position < taken_ || has_ended_;
    }

    /// Takes what there is from `position` on. Either the pipe `has` it, or its descriptor has polled as
    /// ready.
    Produced read(std::uint64_t position, char* to, std::size_t size) {
        const std::lock_guard lock(mutex_);
        if (position < taken_) {
            const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(size, taken_ - position));
            return {spool_.read_at(to, count, position - (taken_ - spooled_))};
        }
        if (!is_read_twice && spooled_ != 0) {
            spool_ = {};
            spooled_ = 0;
        }
        const std::size_t count = has_ended_ ? 0 : take(to, size, is_read_twice);
        return {count, has_ended_};
    }

    /// Moves what is waiting to the temporary file.
    void drain() {
        constexpr std::size_t size = 256 * 1024;
        Buffer bytes;
        const std::lock_guard lock(mutex_);
        // Another thread may have emptied it since it was polled.
        if (pollfd ready{to_poll(), POLLIN, 0}; poll_for({&ready, 1}, 0) != 0) {
            take(bytes.room(size), size, true);
        }
    }

private:
    int to_poll() {
        if (!file_.is_open()) {
            file_ = open_input(listed);
            widen_pipe(file_.descriptor());
        }
        return has_ended_ ? -1 : file_.descriptor();
    }

    std::size_t take(char* to, std::size_t size, bool keeps) {
        const ssize_t result = ::read(file_.descriptor(), to, size);
        if (result < 0 && errno != EAGAIN && errno != EINTR) {
            fail_to("read", file_.name());
        }
        has_ended_ = result == 0;
        const std::size_t count = result > 0 ? static_cast<std::size_t>(result) : 0;
        if (keeps && count != 0) {
            if (!spool_.is_open()) {
                spool_ = File::temporary(tmp_);
            }
            spool_.write({to, count});
            spooled_ += count;
        }
        taken_ += count;
        return count;
    }

    std::string tmp_;
    std::mutex mutex_;
    File file_;
    /// Holds the last `spooled_` of the `taken_` bytes.
    File spool_;
    std::uint64_t spooled_ = 0;
    std::uint64_t taken_ = 0;
    bool has_ended_ = false;
};

/// All of a run's pipes. They are made known before any is read.
class Pipes {
public:
    explicit Pipes(std::string tmp) : tmp_(std::move(tmp)) {}

    void expect(const FileList& files) {
        for (std::size_t i = 0; i < files.size(); ++i) {
            if (!files.stamp(i).is_stream) {
                continue;
            }
            if (Pipe* const known = find(files.stamp(i))) {
                known->is_read_twice = true;
            } else {
                all_.emplace_back(files[i], tmp_);
            }
        }
    }

    /// Null for a file that was not listed as a stream.
    [[nodiscard]] Pipe* find(const FileStamp& file) const {
        for (Pipe& pipe : all_) {
            if (file.is_stream && pipe.listed.identity == file.identity) {
                return &pipe;
            }
        }
        return nullptr;
    }

    [[nodiscard]] const std::string& tmp() const { return tmp_; }

    /// Waits a short time for `awaited`, and says whether it is ready. With `drains`, it also serves the
    /// pipes that nobody is reading.
    bool wait(Pipe& awaited, bool drains) const {
        const std::size_t count = 1 + (drains ? all_.size() : 0);
        Buffer room;
        const std::span ready(room.as_array<pollfd>(count), count);
        ready[0] = {awaited.descriptor(), POLLIN, 0};
        auto pipe = all_.begin();
        for (std::size_t i = 1; i < ready.size(); ++i, ++pipe) {
            const bool is_unread =
                &*pipe != &awaited && Clock::now() - pipe->last_read.load() > 2 * read_patience;
            ready[i] = {is_unread ? pipe->descriptor() : -1, POLLIN, 0};
        }
        poll_for(ready, read_patience.count());
        pipe = all_.begin();
        for (std::size_t i = 1; i < ready.size() && ready[0].revents == 0; ++i, ++pipe) {
            if (ready[i].revents != 0) {
                pipe->drain();
            }
        }
        return ready[0].revents != 0;
    }

private:
    std::string tmp_;
    /// The list stays as it is while they are read, and each has a lock of its own.
    mutable std::list<Pipe> all_;
};

/// One reading of a pipe, from its start.
class PipeStream final : public ByteStream {
public:
    PipeStream(const Pipes& pipes, const ListedFile& file, const ReadSettings& settings)
        : pipes_(pipes), pipe_(pipes.find(file)), name_(file.name()), settings_(settings) {
        if (pipe_ == nullptr) {
            pipe_ = &own_.emplace_back(file, pipes.tmp());
        }
    }

    [[nodiscard]] std::uint64_t file_position() const override { return position_; }

private:
    Produced produce(char* to, std::size_t size) override {
        settings_.check_wanted(name_);
        if (!pipe_->has(position_) && !pipes_.wait(*pipe_, has_idled_)) {
            has_idled_ = true;
            return {};
        }
        const Produced produced = pipe_->read(position_, to, size);
        position_ += produced.count;
        return produced;
    }

    const Pipes& pipes_;
    /// For a file that claims to be empty, as those of /proc do.
    std::list<Pipe> own_;
    Pipe* pipe_;
    std::string name_;
    const ReadSettings& settings_;
    std::uint64_t position_ = 0;
    /// A writer that is merely slower than the job does not cost the disk space of the other pipes.
    bool has_idled_ = false;
};

} // namespace mapfold::detail
