// Shares the chunks of many files among threads.
#pragma once

#include <mapfold/io/text_feed.hpp>

#include <list>

namespace mapfold::detail {

/// The input as a list of groups, which every thread walks in order. A run of small files is one group, and
/// one task for the first thread that reaches it. At a large file threads take turns: each takes a piece to
/// read by itself, or, where that cannot be (a pipe, gzip), reads one chunk and maps it while the next has a
/// turn.
class FileQueue final : public SplitQueue {
public:
    FileQueue(const FileList& files, Splitter splitter, ReadSettings settings, const Pipes& pipes)
        : files_(files), context_{std::move(settings), splitter, pipes},
          is_large_(settings_.split_size != 0 || files.bytes() > usual_turn) {
        if (!settings_.encoding.empty()) {
            const Converter known(settings_.encoding);
        }
        choose_sizes();
        plan_groups();
    }

    [[nodiscard]] ReadMemory& memory() { return context_.memory; }

    [[nodiscard]] bool is_large() const override { return is_large_; }
    [[nodiscard]] bool is_in_order() const override { return settings_.in_order; }
    [[nodiscard]] std::unique_ptr<SplitCursor> cursor(ReadThread& thread) override {
        return std::unique_ptr<SplitCursor>(new FileCursor(*this, thread));
    }

private:
    static constexpr std::size_t usual_chunk = 128 * 1024;
    static constexpr std::size_t usual_turn = 4 * usual_chunk;

    struct FileGroup {
        std::uint64_t index = 0;
        std::size_t first_file = 0;
        std::size_t end_file = 0;
        bool is_shared = false;
        std::atomic<bool> is_serial = false;
        std::atomic<std::size_t> arrivals = 0;

        std::mutex turn;
        std::uint64_t turns_taken = 0;
        std::unique_ptr<Feed> feed;
    };

    class FileCursor final : public SplitCursor {
    public:
        FileCursor(FileQueue& queue, ReadThread& thread) : queue_(queue), thread_(thread) {}

        bool next_task() override {
            for (; group_ != queue_.groups_.end(); ++group_, rank_.reset()) {
                FileGroup& group = *group_;
                rank_ = rank_ ? *rank_ : group.arrivals++;
                if (is_spare(group)) {
                    continue;
                }
                std::unique_lock lock(group.turn);
                if (group.turns_taken != 0 && (!group.feed || is_spare(group))) {
                    continue;
                }
                const std::uint64_t order = group.index << queue_.turn_bits_ | group.turns_taken;
                if (!thread_.claim(queue_.settings_.in_order ? queue_.tasks_++ : order)) {
                    return false;
                }
                take_turn(group);
                lock.unlock();
                chunk_.count_lines();
                return true;
            }
            return false;
        }

        const Split* next_split() override {
            if (std::exchange(is_loaded_, false)) {
                return chunk_.split;
            }
            if (chunk_.bytes.capacity() > std::max(queue_.settings_.usual_record, 2 * usual_turn)) {
                chunk_.bytes = {};
            }
            while (!own_ || !own_->has_more()) {
                own_ = nullptr;
                if (next_file_ == end_file_) {
                    return nullptr;
                }
                own_ = queue_.open(next_file_++, thread_);
            }
            own_->fill(chunk_, queue_.chunk_size_, thread_);
            chunk_.count_lines();
            return chunk_.split;
        }

        [[nodiscard]] const InputFile& file() const override { return *chunk_.origin->file; }
        [[nodiscard]] std::uint64_t bytes() const override { return chunk_.file_bytes; }
        [[nodiscard]] PaddedText padded_text() const override { return chunk_.text.text; }
        [[nodiscard]] std::uint64_t line_at(std::uint64_t offset) override {
            return chunk_.origin->framing ? lines_.line_at(chunk_, offset) : 0;
        }

    private:
        // One thread at a time reads a stream, so the threads spread over the streams that are left.
        [[nodiscard]] bool is_spare(const FileGroup& group) const {
            return group.is_serial && !queue_.settings_.in_order
                && *rank_ * (queue_.groups_.size() - group.index) >= queue_.settings_.threads;
        }

        void take_turn(FileGroup& group) {
            const bool is_first = group.turns_taken++ == 0;
            if (!group.is_shared) {
                next_file_ = group.first_file;
                end_file_ = group.end_file;
                return;
            }
            // Held aside, so that after a failure the other threads find nothing more to read.
            auto feed = is_first ? queue_.open(group.first_file, thread_) : std::move(group.feed);
            group.is_serial = feed->is_serial();
            if (feed->has_more() && !(own_ = feed->split_off(queue_.piece_size_))) {
                feed->fill(chunk_, queue_.turn_size_, thread_);
                is_loaded_ = true;
            }
            group.feed = feed->has_more() ? std::move(feed) : nullptr;
        }

        FileQueue& queue_;
        ReadThread& thread_;
        std::list<FileGroup>::iterator group_ = queue_.groups_.begin();
        /// How many threads came to that group before this one.
        std::optional<std::size_t> rank_;
        /// The task is `chunk_` if that is loaded, or else `own_` and then the files up to `end_file_`.
        Chunk chunk_;
        bool is_loaded_ = false;
        std::unique_ptr<Feed> own_;
        std::size_t next_file_ = 0;
        std::size_t end_file_ = 0;
        LineCounter lines_;
    };

    std::unique_ptr<Feed> open(std::size_t file, ReadThread& thread) {
        if (context_.splitter.splits) {
            return context_.splitter.open(files_[file], context_);
        }
        return std::unique_ptr<Feed>(new TextFeed(files_[file], context_, thread));
    }

    void choose_sizes() {
        settings_.threads = std::max(settings_.threads, std::size_t{1});
        // The offsets of a chunk's line ends take about as much again.
        const std::size_t share = settings_.buffer_bytes == 0 ? unlimited : settings_.buffer_bytes / 2 + 1;
        if (settings_.split_size == 0) {
            settings_.split_size = static_cast<std::size_t>(std::clamp<std::uint64_t>(
                files_.bytes() / settings_.threads / 16, usual_turn, 8 * usual_turn));
        }
        if (settings_.in_order || context_.splitter.splits) {
            // A later task waits for all of this one, and a source may read all of a split at once.
            settings_.split_size = std::min({settings_.split_size, usual_turn, share});
        }
        turn_size_ = std::min({usual_turn, settings_.split_size, share});
        chunk_size_ = std::min(usual_chunk, turn_size_);
        // Small pieces stay in the cache, but many threads would queue for them, and each starts a segment in
        // every range of a shuffle.
        piece_size_ = settings_.threads > 8 || !settings_.in_order ? turn_size_ : chunk_size_;
    }

    void plan_groups() {
        // Opening a file takes about as long as mapping this many bytes.
        constexpr std::size_t opening_cost = 4096;
        std::uint64_t room = 0;
        bool has_stream = false;
        for (std::size_t index = 0; index < files_.size(); ++index) {
            const FileStamp& file = files_.stamp(index);
            const bool is_shared = file.is_stream || file.size > settings_.split_size;
            if (is_shared || file.size >= room) {
                FileGroup& group = groups_.emplace_back();
                group.index = groups_.size() - 1;
                group.first_file = index;
                group.is_shared = is_shared;
                group.is_serial = file.is_stream;
                room = is_shared ? 0 : settings_.split_size;
            }
            groups_.back().end_file = index + 1;
            room -= std::min(room, file.size + opening_cost);
            has_stream |= file.is_stream;
        }
        // While one thread waits for a pipe, another can find what is wrong with the next input.
        is_large_ |= has_stream && groups_.size() > 1;
        turn_bits_ = 56 - static_cast<unsigned>(std::bit_width(groups_.size()));
    }

    const FileList& files_;
    FeedContext context_;
    ReadSettings& settings_ = context_.settings;
    bool is_large_;
    std::list<FileGroup> groups_;
    /// Counted by the thread whose turn it is at the first group that has anything left.
    std::uint64_t tasks_ = 0;
    unsigned turn_bits_ = 0;
    std::size_t turn_size_ = 0;
    std::size_t chunk_size_ = 0;
    std::size_t piece_size_ = 0;
};

} // namespace mapfold::detail
