// Reading one range back.
#pragma once

#include <mapfold/shuffle/scatter.hpp>

namespace mapfold::detail {

/// The records of one range, from every thread that wrote to it, not yet sorted.
struct Pile {
    std::vector<const Scatter*> writers;
    std::size_t range = 0;
    std::uint64_t bytes = 0;
    std::uint64_t records = 0;
    /// Its keys are known to agree in this many leading bytes.
    std::size_t shared_bytes = 0;
    /// Known to be a single group, which no cut between groups can make smaller.
    bool is_one_group = false;

    void add(const Scatter& writer) {
        if (const auto& chain = writer.chain(range); chain.records != 0) {
            writers.push_back(&writer);
            bytes += chain.bytes;
            records += chain.records;
        }
    }
};

/// One thread's segments of one range: those in each spill, then those in memory.
class Strand {
public:
    Strand(const Scatter& writer, std::size_t range)
        : spills_(&writer.spills()), range_(range), in_memory_(writer.chain(range).first) {
        find_next();
    }

    [[nodiscard]] bool done() const { return !on_disk() && in_memory_ == nullptr; }
    [[nodiscard]] const SegmentHeader& header() const { return header_; }

    /// Copies the segment to a padded buffer, or skips it if `to` is null.
    void take(char* to) {
        if (!on_disk()) {
            if (to != nullptr) {
                std::memcpy(to, in_memory_->data(), header_.size);
            }
            in_memory_ = in_memory_->next;
            return find_next();
        }
        const std::uint64_t offset = extent_.begin + sizeof header_;
        extent_.begin = offset + header_.size;
        if (to != nullptr) {
            // The next header comes in the same call, and lands in the padding.
            spills_->read(to, header_.size + (on_disk() ? sizeof header_ : 0), offset);
            if (on_disk()) {
                header_ = load<SegmentHeader>(to + header_.size);
                return;
            }
        }
        find_next();
    }

private:
    [[nodiscard]] bool on_disk() const { return extent_.begin != extent_.end; }

    void find_next() {
        while (!on_disk() && spill_ < spills_->count()) {
            extent_ = spills_->extent(spill_++, range_);
        }
        if (on_disk()) {
            spills_->read(reinterpret_cast<char*>(&header_), sizeof header_, extent_.begin);
        } else if (in_memory_ != nullptr) {
            header_ = {in_memory_->order, in_memory_->size};
            __builtin_prefetch(in_memory_->next);
        }
    }

    const SpillFile* spills_;
    std::size_t range_;
    std::size_t spill_ = 0;
    SpillFile::Extent extent_;
    const Segment* in_memory_;
    SegmentHeader header_{};
};

/// A pile's segments in input order. Each thread wrote its own in order, so this only merges the threads.
class PileReader {
public:
    explicit PileReader(const Pile& pile) {
        strands_.reserve(pile.writers.size());
        for (const Scatter* writer : pile.writers) {
            strands_.emplace_back(*writer, pile.range);
        }
        choose();
    }

    [[nodiscard]] bool done() const { return next_ == nullptr; }
    [[nodiscard]] const SegmentHeader& header() const { return next_->header(); }

    void skip() {
        next_->take(nullptr);
        choose();
    }

    /// Replaces `buffer` with the next segments, until it has `enough` bytes. False if there were none.
    [[gnu::noinline]] bool read(Buffer& buffer, std::uint64_t enough) {
        buffer.clear();
        while (!done() && buffer.size() < enough) {
            const std::size_t size = header().size;
            char* const to = buffer.room(size);
            next_->take(to);
            buffer.commit(to + size);
            choose();
        }
        return !buffer.empty();
    }

private:
    void choose() {
        next_ = nullptr;
        for (Strand& strand : strands_) {
            if (!strand.done() && (next_ == nullptr || strand.header().order < header().order)) {
                next_ = &strand;
            }
        }
    }

    std::vector<Strand> strands_;
    Strand* next_ = nullptr;
};

} // namespace mapfold::detail
