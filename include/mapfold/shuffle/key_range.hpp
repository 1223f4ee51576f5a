// Reading one range back.
#pragma once

#include <mapfold/shuffle/scatter.hpp>

namespace mapfold::detail {

/// The records of one range, from every thread that wrote to it, not yet sorted.
struct KeyRange {
    std::vector<const Scatter*> writers;
    std::size_t range = 0;
    std::uint64_t bytes = 0;
    std::uint64_t records = 0;
    /// Its keys are known to agree in this many leading bytes.
    std::size_t shared_bytes = 0;
    /// Known to be a single group, which no cut between groups can make smaller.
    bool is_one_group = false;
    /// Keeps open the file that holds its spills.
    std::shared_ptr<SpillFile> file{};

    void add(const Scatter& writer) {
        if (const auto& chain = writer.chain(range); chain.records != 0) {
            writers.push_back(&writer);
            bytes += chain.bytes;
            records += chain.records;
        }
    }
};

/// One thread's segments of one range: those in each spill, then those in memory.
class SegmentCursor {
public:
    void open(const Scatter& writer, std::size_t range) {
        in_memory_ = writer.chain(range).first;
        std::tie(spills_, range_) = writer.spills_of(range);
        find_next();
    }

    [[nodiscard]] bool done() const { return !on_disk() && in_memory_ == nullptr; }
    [[nodiscard]] const SegmentHeader& header() const { return header_; }

    /// The segment where it lies in memory, or null if it is on disk.
    [[nodiscard]] const char* in_memory() const { return on_disk() ? nullptr : in_memory_->data(); }

    /// Copies the segment, or skips it if `to` is null.
    void take(char* to) {
        if (on_disk()) {
            take_from_disk(to, header_.size);
        } else if (const Segment* const segment = std::exchange(in_memory_, in_memory_->next);
                   to != nullptr) {
            std::memcpy(to, segment->data(), header_.size);
        }
        find_next();
    }

private:
    /// With little memory a spill has only a few kilobytes of each range, which one call can then read.
    static constexpr std::size_t read_ahead = 16 * kibibyte;

    [[nodiscard]] bool on_disk() const { return at_ != end_; }

    void take_from_disk(char* to, std::size_t size) {
        const std::size_t held = std::min(size, ahead_.size());
        if (to != nullptr) {
            ahead_.copy(to, held);
            spills_->file().read(to + held, size - held, at_ + held);
        }
        ahead_.remove_prefix(held);
        at_ += size;
    }

    void find_next() {
        while (!on_disk() && spills_ != nullptr && spill_ < spills_->pages() * Spills::per_page) {
            const std::size_t column = spill_++ % Spills::per_page;
            if (column == 0) {
                spills_->read_extents(spill_ / Spills::per_page, range_, extents_);
            }
            at_ = extents_.begin[column];
            end_ = extents_.end[column];
        }
        if (on_disk()) {
            if (ahead_.size() < sizeof header_) {
                const std::size_t size = std::min<std::uint64_t>(end_ - at_, read_ahead);
                ahead_ = {window_.room(size), size};
                spills_->file().read(window_.data(), size, at_);
            }
            take_from_disk(reinterpret_cast<char*>(&header_), sizeof header_);
        } else if (in_memory_ != nullptr) {
            header_ = {in_memory_->order, in_memory_->size};
            __builtin_prefetch(in_memory_->next);
        }
    }

    const Segment* in_memory_ = nullptr;
    SegmentHeader header_{};

    const Spills* spills_ = nullptr;
    std::size_t range_ = 0;
    std::size_t spill_ = 0;
    Spills::Extents extents_{};
    /// What is left of the current spill, and as much of its start as has been read.
    std::uint64_t at_ = 0;
    std::uint64_t end_ = 0;
    std::string_view ahead_;
    Buffer window_;
};

/// A range's segments in input order. Each thread wrote its own in order, so this only merges the threads.
class RangeReader {
public:
    explicit RangeReader(const KeyRange& key_range) : cursors_(key_range.writers.size()) {
        for (std::size_t i = 0; i < cursors_.size(); ++i) {
            cursors_[i].open(*key_range.writers[i], key_range.range);
        }
        choose();
    }

    [[nodiscard]] bool done() const { return next_ == nullptr; }
    [[nodiscard]] const SegmentHeader& header() const { return next_->header(); }

    /// Copies the next segment, or skips it if `to` is null.
    void take(char* to) {
        next_->take(to);
        choose();
    }

    /// The next segment, where it lies if it is in memory. Otherwise this replaces `buffer` with it.
    std::string_view next(Buffer& buffer) {
        const std::size_t size = header().size;
        const char* const start = next_->in_memory();
        take(start != nullptr ? nullptr : buffer.as_array<char>(size));
        return {start != nullptr ? start : buffer.data(), size};
    }

    /// Lists the next segments, until they have `enough` bytes. From the first that is on disk, they are
    /// joined in `buffer`.
    void list(std::vector<std::string_view>& segments, Buffer& buffer, std::uint64_t enough) {
        segments.clear();
        buffer.clear();
        for (std::uint64_t bytes = 0; !done() && bytes < enough;) {
            const std::size_t size = header().size;
            if (buffer.empty() && next_->in_memory() != nullptr) {
                segments.push_back(next(buffer));
            } else {
                char* const to = buffer.room(size);
                buffer.commit(to + size);
                take(to);
            }
            bytes += size;
        }
        if (!buffer.empty()) {
            segments.push_back(buffer.view());
        }
    }

    void read_all(char* to) {
        while (!done()) {
            take(std::exchange(to, to + header().size));
        }
    }

private:
    void choose() {
        next_ = nullptr;
        for (SegmentCursor& cursor : cursors_) {
            if (!cursor.done() && (next_ == nullptr || cursor.header().order < header().order)) {
                next_ = &cursor;
            }
        }
    }

    std::vector<SegmentCursor> cursors_;
    SegmentCursor* next_ = nullptr;
};

} // namespace mapfold::detail
