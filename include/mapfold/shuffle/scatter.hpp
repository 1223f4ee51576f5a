#pragma once

#include <mapfold/shuffle/range_splitter.hpp>
#include <mapfold/shuffle/spill_file.hpp>

namespace mapfold::detail {

/// One thread's records, appended to a chain of blocks for each range. When its memory is full it moves all
/// of them to the spill files and starts again.
class Scatter {
public:
    /// What one range holds, on disk and in memory.
    struct Chain {
        Segment* first = nullptr;
        Segment* last = nullptr;
        char* block_end = nullptr;
        bool is_open = false;
        std::uint64_t bytes = 0;
        std::uint64_t records = 0;
    };

    static constexpr std::size_t largest_block = 8 * kibibyte;

    Scatter(Workspace& workspace, const RangeSplitter& splitter, const SpillFiles& files,
            std::size_t allowance)
        : workspace_(&workspace), files_(&files), splitter_(&splitter), allowance_(allowance),
          tips_(splitter.ranges()), chains_(splitter.ranges()),
          // An odd number of cache lines, so that the blocks' tips do not all compete for the same cache
          // sets.
          block_size_(
              (std::clamp(allowance / 4 / splitter.ranges(), kibibyte, largest_block) & ~std::size_t{127})
              + 64) {}

    /// Returns how many records there were. `order` places them in the input, and never falls.
    std::size_t add(std::uint64_t order, std::string_view records) {
        if (order != order_) {
            close();
            order_ = order;
        }
        const char* const end = records.data() + records.size();
        std::size_t total = 0;
        RangeSplitter::Assigned assigned;
        for (const char* at = records.data(); at != end; at = assigned.starts[assigned.count]) {
            splitter_->assign(at, end, assigned);
            const std::size_t count = assigned.count;
            for (std::size_t i = 0; i < count; ++i) {
                __builtin_prefetch(tips_[assigned.ranges[i]].at, 1);
            }
            for (std::size_t i = 0; i < count; ++i) {
                put(assigned.ranges[i], assigned.starts[i],
                    static_cast<std::size_t>(assigned.starts[i + 1] - assigned.starts[i]));
            }
            total += count;
        }
        bytes_ += records.size();
        records_ += total;
        if (memory_ > allowance_) [[unlikely]] {
            evacuate(); // a record that is larger than that
        }
        return total;
    }

    /// Brings the chains up to date. They may be read until the next `add`.
    void close() {
        for (const std::size_t range : open_) {
            end_segment(range);
            chains_[range].is_open = false;
        }
        open_.clear();
    }

    /// Moves everything to disk and frees the memory.
    void evacuate() {
        spill();
        slabs_.clear();
        memory_ = 0;
    }

    [[nodiscard]] const RangeSplitter& splitter() const { return *splitter_; }
    [[nodiscard]] const Chain& chain(std::size_t range) const { return chains_[range]; }
    [[nodiscard]] bool has_spilled() const { return !spills_.empty(); }
    /// The spills that hold `range`, if there are any, and its place in them.
    [[nodiscard]] std::pair<const Spills*, std::size_t> spills_of(std::size_t range) const {
        return {has_spilled() ? &spills_[range / files_->width] : nullptr, range % files_->width};
    }
    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
    [[nodiscard]] std::uint64_t records() const { return records_; }
    /// Exact if it is larger than a block.
    [[nodiscard]] std::size_t largest_record() const { return largest_record_; }
    [[nodiscard]] std::size_t memory() const { return memory_; }

private:
    /// All that `put` touches of a range, kept small so that the tips of every range stay in the cache.
    struct Tip {
        char* at = nullptr;
        std::uint32_t room = 0;
        std::uint32_t records = 0;
    };

    [[gnu::always_inline]] void put(std::size_t range, const char* record, std::size_t size) {
        Tip& tip = tips_[range];
        if (size > tip.room) [[unlikely]] {
            start_segment(range, size);
        }
        char* const at = tip.at;
        tip = {at + size, tip.room - static_cast<std::uint32_t>(size), tip.records + 1};
        copy_padded(at, record, size);
        __builtin_prefetch(at + size + 64, 1);
    }

    void end_segment(std::size_t range) {
        Chain& chain = chains_[range];
        Tip& tip = tips_[range];
        chain.last->size = static_cast<std::uint64_t>(tip.at - chain.last->data());
        chain.bytes += chain.last->size;
        chain.records += std::exchange(tip.records, 0);
        tip.room = 0;
    }

    [[gnu::noinline]] void start_segment(std::size_t range, std::size_t size) {
        Chain& chain = chains_[range];
        Tip& tip = tips_[range];
        largest_record_ = std::max(largest_record_, size);
        // A block is padded, since its segments are written and read where they lie.
        const std::size_t needed = alignof(Segment) + sizeof(Segment) + size + padding;
        char* start = tip.at;
        char* block_end = chain.block_end;
        if (needed > static_cast<std::size_t>(block_end - start)) {
            // Large records get a block that a whole number of them fill.
            const std::size_t bytes = needed * 8 <= block_size_
                ? block_size_
                : ((block_size_ / needed + 1) * needed + 256) & ~std::size_t{63};
            start = allocate(bytes); // may spill, and so close every chain
            block_end = start + bytes;
        }
        if (std::exchange(chain.is_open, true)) {
            end_segment(range);
        } else {
            open_.push_back(range);
        }
        start += (0 - std::bit_cast<std::uintptr_t>(start)) % alignof(Segment);
        auto* const segment = new (start) Segment{{order_, 0}, nullptr};
        (chain.last != nullptr ? chain.last->next : chain.first) = segment;
        chain.last = segment;
        chain.block_end = block_end;
        tip.at = segment->data();
        tip.room = static_cast<std::uint32_t>(block_end - padding - tip.at);
    }

    char* allocate(std::size_t bytes) {
        while (slab_ == slabs_.size() || used_ + bytes > slabs_[slab_].size()) {
            if (slab_ < slabs_.size()) {
                ++slab_;
                used_ = 0;
            } else if (const std::size_t size = std::max(bytes, next_slab_size());
                       memory_ + size <= allowance_ || slabs_.empty()) {
                slabs_.emplace_back(size);
                memory_ += size;
            } else if (std::ranges::any_of(slabs_,
                                           [&](const Region& slab) { return slab.size() >= bytes; })) {
                spill();
            } else {
                evacuate();
            }
        }
        return slabs_[slab_].data() + std::exchange(used_, used_ + bytes);
    }

    /// Slabs double, so that a small run takes little and a large one soon has huge pages.
    [[nodiscard]] std::size_t next_slab_size() const {
        const std::size_t wanted = std::max({memory_, 2 * block_size_, tips_.size() * block_size_});
        return std::bit_floor(std::min({wanted, allowance_ / 4, 16 * mebibyte}));
    }

    void open_spills() {
        const std::size_t width = files_->width;
        spills_ = std::vector<Spills>((chains_.size() + width - 1) / width);
        for (std::size_t i = 0; i < spills_.size(); ++i) {
            spills_[i] = Spills(*files_->files[i], std::min(width, chains_.size() - i * width));
        }
    }

    void spill() {
        close();
        if (!has_spilled()) {
            open_spills();
        }
        for (std::size_t first = 0; Spills & spills : spills_) {
            spills.add(*workspace_, [&](std::size_t range) { return chains_[first + range].first; });
            first += files_->width;
        }
        for (Chain& chain : chains_) {
            chain = {.bytes = chain.bytes, .records = chain.records};
        }
        std::fill(tips_.begin(), tips_.end(), Tip{});
        slab_ = used_ = 0;
    }

    Workspace* workspace_;
    const SpillFiles* files_;
    const RangeSplitter* splitter_;
    std::size_t allowance_;
    std::vector<Tip> tips_;
    std::vector<Chain> chains_;
    std::vector<std::size_t> open_;
    std::size_t block_size_;
    std::uint64_t order_ = 0;
    std::uint64_t bytes_ = 0;
    std::uint64_t records_ = 0;
    std::size_t largest_record_ = 0;

    std::vector<Region> slabs_;
    std::size_t slab_ = 0;
    std::size_t used_ = 0;
    std::size_t memory_ = 0;
    std::vector<Spills> spills_;
};

} // namespace mapfold::detail
