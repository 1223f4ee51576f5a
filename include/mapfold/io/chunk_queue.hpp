// Shares the chunks of many files among threads.
#pragma once

#include <mapfold/io/feed.hpp>

#include <mutex>

namespace mapfold::detail {

/// The input as a list of tasks, which every thread walks in order. A run of small files is one task and goes
/// whole to the first thread that reaches it. At a large file threads take turns: each takes a range to read
/// by itself, or, where that cannot be (a pipe, gzip), reads one chunk and maps it while the next has a turn.
class ChunkQueue {
public:
    /// Where one thread is.
    struct Place {
        std::size_t task = 0;
        bool has_joined = false;
        std::uint64_t order = 0;
        /// What this thread alone reads next: `feed`, then these files.
        Feed feed;
        const InputFile* next_file = nullptr;
        const InputFile* end_file = nullptr;
    };

    [[gnu::cold]] ChunkQueue(std::vector<InputFile> files, ReadSettings settings)
        : files_(std::move(files)), settings_(std::move(settings)), tasks_(new Task[files_.size()]) {
        if (!settings_.encoding.empty()) {
            const Converter known(settings_.encoding);
        }
        choose_sizes();
        plan_tasks();
    }
    ChunkQueue(const ChunkQueue&) = delete;
    ChunkQueue& operator=(const ChunkQueue&) = delete;
    virtual ~ChunkQueue() = default;

    /// Loads the next chunk for the thread at `place`. False when there is none left for it.
    [[gnu::noinline]] bool load(Place& place, Chunk& chunk) {
        while (!place.feed.has_more()) {
            if (place.next_file != place.end_file) {
                place.feed = open(*place.next_file++);
            } else if (place.task == task_count_) {
                return false;
            } else if (take_turn(place, chunk)) {
                return true;
            }
        }
        place.feed.fill(chunk, chunk_size_);
        return true;
    }

private:
    struct Task {
        const InputFile* first = nullptr;
        const InputFile* end = nullptr;
        bool is_shared = false;

        std::mutex turn;
        std::size_t crew = 0;
        std::uint64_t turns_taken = 0;
        Feed feed;
    };

    [[nodiscard]] virtual std::unique_ptr<Framing> make_framing() const = 0;

    [[nodiscard]] Feed open(const InputFile& file) const { return {file, make_framing(), settings_}; }

    void choose_sizes() {
        constexpr std::size_t usual_chunk = 128 * 1024;
        settings_.threads = std::max(settings_.threads, std::size_t{1});
        if (settings_.split_size == 0) {
            std::size_t total = 0;
            for (const InputFile& file : files_) {
                total += file.size;
            }
            settings_.split_size =
                std::clamp(total / settings_.threads / 16, 4 * usual_chunk, 32 * usual_chunk);
        }
        // The offsets of a chunk's line ends take about as much again.
        const std::size_t share = settings_.buffer_bytes == 0 ? unlimited : settings_.buffer_bytes / 2 + 1;
        turn_size_ = std::min({4 * usual_chunk, settings_.split_size, share});
        chunk_size_ = std::min(usual_chunk, turn_size_);
    }

    void plan_tasks() {
        // Opening a file takes about as long as mapping this many bytes.
        constexpr std::size_t opening_cost = 4096;
        std::uint64_t room = 0;
        for (const InputFile& file : files_) {
            const bool is_shared = file.is_stream || file.size > settings_.split_size;
            if (is_shared || file.size >= room) {
                tasks_[task_count_].first = &file;
                tasks_[task_count_++].is_shared = is_shared;
                room = is_shared ? 0 : settings_.split_size;
            }
            tasks_[task_count_ - 1].end = &file + 1;
            room -= std::min(room, file.size + opening_cost);
        }
        turn_bits_ = 56 - static_cast<unsigned>(std::bit_width(task_count_));
    }

    /// True if it filled `chunk`. Otherwise it gave `place` something to read, or moved it on.
    [[gnu::cold]] bool take_turn(Place& place, Chunk& chunk) {
        Task& task = tasks_[place.task];
        const std::lock_guard lock(task.turn);
        place.order = std::uint64_t{place.task} << turn_bits_ | task.turns_taken++;
        if (!place.has_joined && task.crew == 0) {
            start(task, place);
        } else if (!task.feed.has_more() || (!place.has_joined && is_fully_crewed(task, place.task))) {
            place.has_joined = false;
            ++place.task;
            return false;
        } else if (!std::exchange(place.has_joined, true)) {
            ++task.crew;
        }
        return task.feed.has_more() && read_shared(task.feed, place, chunk);
    }

    void start(Task& task, Place& place) const {
        task.crew = 1;
        place.has_joined = true;
        if (task.is_shared) {
            task.feed = open(*task.first);
        } else {
            place.next_file = task.first;
            place.end_file = task.end;
        }
    }

    // A stream is read by one thread at a time, so the threads spread over the streams that are left.
    [[nodiscard]] bool is_fully_crewed(const Task& task, std::size_t index) const {
        return !task.feed.is_plain() && task.crew * (task_count_ - index) >= settings_.threads;
    }

    bool read_shared(Feed& shared, Place& place, Chunk& chunk) const {
        // Held aside, so that after a failure the other threads find nothing more to read.
        Feed feed = std::move(shared);
        place.feed = feed.split_off(settings_.split_size);
        const bool reads_now = !place.feed.has_more();
        if (reads_now) {
            feed.fill(chunk, turn_size_);
        }
        shared = std::move(feed);
        return reads_now;
    }

    std::vector<InputFile> files_;
    ReadSettings settings_;
    std::unique_ptr<Task[]> tasks_;
    std::size_t task_count_ = 0;
    unsigned turn_bits_ = 0;
    std::size_t turn_size_ = 0;
    std::size_t chunk_size_ = 0;
};

} // namespace mapfold::detail
