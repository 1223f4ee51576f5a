#pragma once

#include <mapfold/io/file.hpp>
#include <mapfold/record/lanes.hpp>

#include <arrow/memory_pool.h>

#include <map>
#include <mutex>
#include <thread>

namespace mapfold::detail::columnar {

/// Blocks that lie in temporary files. Arrow decompresses a page in one call, and a page may be larger than
/// the whole budget, so a thread keeps handing what was touched back to the files while that call runs.
class MappedBlocks {
public:
    explicit MappedBlocks(std::string folder) : folder_(std::move(folder)) {}
    MappedBlocks(const MappedBlocks&) = delete;
    MappedBlocks& operator=(const MappedBlocks&) = delete;
    ~MappedBlocks() {
        while (!sizes_.empty()) {
            free(sizes_.begin()->first);
        }
    }

    std::uint8_t* allocate(std::size_t size) {
        const File file = File::temporary(folder_);
        // A full disk must show here, and not as a signal when the block is written.
        void* block = MAP_FAILED;
        if (errno = ::posix_fallocate(file.descriptor(), 0, static_cast<off_t>(size)); errno == 0) {
            block = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor(), 0);
        }
        if (block == MAP_FAILED) {
            fail_to("put a large Parquet page in", folder_);
        }
        // Otherwise one touch may bring in megabytes, faster than they are handed back.
        ::madvise(block, size, MADV_RANDOM);
        const std::scoped_lock lock(mutex_);
        sizes_.emplace(static_cast<std::uint8_t*>(block), size);
        if (!evictor_.joinable()) {
            evictor_ = std::thread([this] { evict(); });
        }
        return static_cast<std::uint8_t*>(block);
    }

    void free(std::uint8_t* block) {
        std::unique_lock lock(mutex_);
        ::munmap(block, sizes_.extract(block).mapped());
        if (sizes_.empty() && evictor_.joinable()) {
            lock.unlock();
            evictor_.join();
        }
    }

private:
    void evict() {
        for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
            const std::scoped_lock lock(mutex_);
            if (sizes_.empty()) {
                return;
            }
            for (const auto& [block, size] : sizes_) {
                ::madvise(block, size, MADV_DONTNEED);
            }
        }
    }

    std::string folder_;
    std::mutex mutex_;
    std::map<std::uint8_t*, std::size_t> sizes_;
    std::thread evictor_;
};

/// Where Arrow keeps one thread's pages and dictionaries. It is one region, so that the engine can read their
/// text as it does its own padded buffers, and the same memory serves each row group in turn.
class PagePool final : public arrow::MemoryPool {
public:
    PagePool(std::size_t capacity, std::string temporary_folder)
        : capacity_(capacity), overflow_(std::move(temporary_folder)) {
        void* const region = ::mmap(nullptr, capacity + padding, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (region == MAP_FAILED) {
            throw std::bad_alloc();
        }
        region_ = static_cast<std::uint8_t*>(region);
    }
    PagePool(const PagePool&) = delete;
    PagePool& operator=(const PagePool&) = delete;
    ~PagePool() override { ::munmap(region_, capacity_ + padding); }

    [[nodiscard]] std::string_view region() const {
        return {reinterpret_cast<const char*>(region_), capacity_};
    }

    /// Takes the first gap that is wide enough. A column holds only a few blocks, so the search is short.
    arrow::Status Allocate(std::int64_t bytes, std::int64_t, std::uint8_t** out) override {
        const std::size_t size = (static_cast<std::size_t>(bytes) / alignment + 1) * alignment;
        std::uint8_t* start = region_;
        for (const auto& [block, taken] : sizes_) {
            if (static_cast<std::size_t>(block - start) >= size) {
                break;
            }
            start = block + taken;
        }
        const bool fits = size <= capacity_ - static_cast<std::size_t>(start - region_);
        *out = fits ? sizes_.emplace(start, size).first->first : overflow_.allocate(size);
        return arrow::Status::OK();
    }

    arrow::Status Reallocate(std::int64_t old_bytes, std::int64_t new_bytes, std::int64_t,
                             std::uint8_t** block) override {
        std::uint8_t* const old = *block;
        ARROW_RETURN_NOT_OK(Allocate(new_bytes, alignment, block));
        std::memcpy(*block, old, static_cast<std::size_t>(std::min(old_bytes, new_bytes)));
        Free(old, old_bytes, alignment);
        return arrow::Status::OK();
    }

    void Free(std::uint8_t* block, std::int64_t, std::int64_t) override {
        if (sizes_.erase(block) == 0) {
            overflow_.free(block);
        }
    }

    // Arrow asks for these only in reports.
    [[nodiscard]] std::int64_t bytes_allocated() const override { return -1; }
    [[nodiscard]] std::int64_t total_bytes_allocated() const override { return -1; }
    [[nodiscard]] std::int64_t num_allocations() const override { return -1; }
    [[nodiscard]] std::string backend_name() const override { return "mapfold"; }

private:
    static constexpr std::size_t alignment = arrow::kDefaultBufferAlignment;

    std::uint8_t* region_ = nullptr;
    std::size_t capacity_;
    std::map<std::uint8_t*, std::size_t> sizes_;
    MappedBlocks overflow_;
};

} // namespace mapfold::detail::columnar
