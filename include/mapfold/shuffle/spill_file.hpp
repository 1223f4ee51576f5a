#pragma once

#include <mapfold/shuffle/workspace.hpp>

#include <vector>

namespace mapfold::detail {

/// Precedes `size` bytes of records that one thread wrote for one range, from one place in the input.
struct SegmentHeader {
    std::uint64_t order;
    std::uint64_t size;
};

/// A segment in memory.
struct Segment : SegmentHeader {
    Segment* next;

    [[nodiscard]] char* data() { return reinterpret_cast<char*>(this + 1); }
    [[nodiscard]] const char* data() const { return reinterpret_cast<const char*>(this + 1); }
};

/// One thread's spills. Each is the segments of every range in turn, then a directory of where the ranges
/// start, so that memory holds one number a spill however large the input.
class SpillFile {
public:
    struct Extent {
        std::uint64_t begin = 0;
        std::uint64_t end = 0;
    };

    explicit SpillFile(Workspace& workspace) : workspace_(&workspace) {}

    /// Writes the next range's chain. Neighbours of equal order are joined, to be read back in fewer calls.
    void add_range(const Segment* segment) {
        directory_.push_back(written_ + pending_.size());
        while (segment != nullptr) {
            const std::size_t start = pending_.size();
            SegmentHeader header{segment->order, 0};
            pending_.commit(pending_.room(sizeof header) + sizeof header);
            for (; segment != nullptr && segment->order == header.order && header.size < joined_size;
                 segment = segment->next) {
                pending_.append({segment->data(), segment->size});
                header.size += segment->size;
            }
            store(pending_.data() + start, header);
            if (pending_.size() >= 4 * joined_size) {
                write_pending();
            }
        }
    }

    void end_spill() {
        directory_.push_back(written_ + pending_.size());
        directories_.push_back(directory_.back());
        pending_.append(
            {reinterpret_cast<const char*>(directory_.data()), directory_.size() * sizeof directory_[0]});
        write_pending();
        directory_.clear();
        pending_ = {};
    }

    [[nodiscard]] std::size_t count() const { return directories_.size(); }

    [[nodiscard]] Extent extent(std::size_t spill, std::size_t range) const {
        char bytes[sizeof(Extent)];
        read(bytes, sizeof bytes, directories_[spill] + range * sizeof(std::uint64_t));
        return std::bit_cast<Extent>(bytes);
    }

    void read(char* to, std::size_t size, std::uint64_t offset) const {
        if (file_.read_at(to, size, offset) != size) {
            throw Error("a temporary file was cut short while the run was using it");
        }
    }

private:
    static constexpr std::size_t joined_size = 48 * kibibyte;

    void write_pending() {
        workspace_->check_stop();
        if (!file_.is_open()) {
            file_ = workspace_->temporary_file();
        }
        file_.write(pending_.view());
        written_ += pending_.size();
        workspace_->bytes_spilled += pending_.size();
        pending_.clear();
    }

    Workspace* workspace_;
    File file_;
    Buffer pending_;
    std::uint64_t written_ = 0;
    std::vector<std::uint64_t> directory_;
    std::vector<std::uint64_t> directories_;
};

} // namespace mapfold::detail
