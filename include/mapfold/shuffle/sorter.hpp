#pragma once

#include <mapfold/record/buffer.hpp>
#include <mapfold/shuffle/record.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace mapfold::detail {

/// A stable sort for records that fit in the cache.
///
/// It looks at keys through a window of 15 bytes, packs the bits that vary there beside each record's index,
/// and radix-sorts those words. Records that still tie are sorted again, by the bits that vary among them.
class Sorter {
public:
    /// The scratch space that a record needs.
    static constexpr std::size_t bytes_per_record = 40;

    /// The offsets of the `count` records, in the order of their keys, which agree in their first `depth`
    /// bytes.
    [[gnu::noinline]] std::span<const std::uint32_t> sort(std::string_view records, std::size_t count,
                                                          std::size_t depth) {
        records_ = records.data();
        std::uint32_t* const offsets = offsets_.as_array<std::uint32_t>(count);
        std::uint32_t* next = offsets;
        for_each_record(records, [&](const char* start, const Record& /*record*/) {
            *next++ = static_cast<std::uint32_t>(start - records.data());
        });
        schedule({offsets, count, depth});
        while (!tasks_.empty()) {
            const Task task = tasks_.back();
            tasks_.pop_back();
            refine(task);
        }
        return {offsets, count};
    }

private:
    struct Task {
        std::uint32_t* offsets;
        std::size_t count;
        std::size_t depth;
    };

    /// Every key's window as two big-endian words. The last byte is how many of the key's bytes are left, or
    /// `continues` if they do not all fit; so windows sort as keys do, and a short key is not one ending in
    /// zeros.
    struct Windows {
        std::uint64_t* words[2];
        std::uint64_t varying[2];
        std::size_t least_left;
        bool any_continues;
    };

    static constexpr std::size_t window_bytes = 15;
    static constexpr std::uint64_t continues = 16;
    static constexpr unsigned most_digit_bits = 11;
    static constexpr unsigned most_passes = 3;
    static constexpr std::uint64_t index_mask =
        (std::uint64_t{1} << (64 - most_passes * most_digit_bits)) - 1;

    [[nodiscard]] std::string_view key_at(std::uint32_t offset, std::size_t depth) const {
        const std::string_view key = Record(records_ + offset).key();
        return {key.data() + depth, key.size() - depth};
    }

    void schedule(Task task) {
        if (task.count > 12) {
            return tasks_.push_back(task);
        }
        for (std::size_t i = 1; i < task.count; ++i) {
            const std::uint32_t moving = task.offsets[i];
            const std::string_view key = key_at(moving, task.depth);
            std::size_t to = i;
            for (; to > 0 && key < key_at(task.offsets[to - 1], task.depth); --to) {
                task.offsets[to] = task.offsets[to - 1];
            }
            task.offsets[to] = moving;
        }
    }

    void refine(Task task) {
        const Windows windows = look(task);
        const auto same_bits = windows.varying[0] != 0 ? std::countl_zero(windows.varying[0])
                                                       : 64 + std::countl_zero(windows.varying[1]);
        if (const auto same =
                std::min({static_cast<std::size_t>(same_bits / 8), windows.least_left, window_bytes});
            windows.any_continues && same >= 4) {
            return schedule({task.offsets, task.count, task.depth + same});
        }
        const auto varying_bits =
            static_cast<unsigned>(std::popcount(windows.varying[0]) + std::popcount(windows.varying[1]));
        if (varying_bits == 0) {
            return;
        }
        const unsigned digit_bits =
            std::clamp(static_cast<unsigned>(std::bit_width(task.count)) - 1, 5U, most_digit_bits);
        const unsigned bits = std::min(varying_bits, most_passes * digit_bits);
        const std::uint64_t* const items =
            radix_sort(pack(windows, task.count, bits), task.count, bits, digit_bits);

        std::uint32_t* const before = before_.as_array<std::uint32_t>(task.count);
        std::copy_n(task.offsets, task.count, before);
        for (std::size_t i = 0; i < task.count; ++i) {
            task.offsets[i] = before[items[i] & index_mask];
        }
        if (bits < varying_bits || windows.any_continues) {
            schedule_ties(task, windows, items);
        }
    }

    Windows look(Task task) {
        std::uint64_t* const high = windows_.as_array<std::uint64_t>(2 * task.count);
        std::uint64_t* const low = high + task.count;
        std::uint64_t any[2] = {0, 0};
        std::uint64_t all[2] = {~any[0], ~any[1]};
        std::size_t least_left = continues;
        for (std::size_t i = 0; i < task.count; ++i) {
            const std::string_view key = key_at(task.offsets[i], task.depth);
            const std::size_t left = std::min<std::size_t>(key.size(), continues);
            const auto bytes = std::bit_cast<std::array<std::uint64_t, 2>>(first_lanes(key.data(), left));
            const std::uint64_t first = high[i] = __builtin_bswap64(bytes[0]);
            const std::uint64_t second = low[i] = (__builtin_bswap64(bytes[1]) & ~std::uint64_t{0xFF}) | left;
            any[0] |= first;
            any[1] |= second;
            all[0] &= first;
            all[1] &= second;
            least_left = std::min(least_left, left);
        }
        return {{high, low}, {any[0] ^ all[0], any[1] ^ all[1]}, least_left, (any[1] & continues) != 0};
    }

    /// Words with the first `bits` varying bits on top and the index below. Each run of bits is one
    /// vectorised pass.
    std::uint64_t* pack(const Windows& windows, std::size_t count, unsigned bits) {
        std::uint64_t* const items = items_.as_array<std::uint64_t>(2 * count);
        for (std::size_t i = 0; i < count; ++i) {
            items[i] = i;
        }
        unsigned packed = 0;
        for (std::size_t half = 0; half < 2; ++half) {
            const std::uint64_t* const words = windows.words[half];
            for (std::uint64_t varying = windows.varying[half]; varying != 0 && packed < bits;) {
                const auto skip = static_cast<unsigned>(std::countl_zero(varying));
                const unsigned length =
                    std::min(bits - packed, static_cast<unsigned>(std::countl_one(varying << skip)));
                const std::uint64_t run = ~std::uint64_t{0} << (64 - length);
                for (std::size_t i = 0; i < count; ++i) {
                    items[i] |= (words[i] << skip & run) >> packed;
                }
                packed += length;
                varying &= ~(run >> skip);
            }
        }
        return items;
    }

    /// Sorts by the top `bits`, lowest digit first. `items` has room for a second copy.
    const std::uint64_t* radix_sort(std::uint64_t* items, std::size_t count, unsigned bits,
                                    unsigned digit_bits) {
        const std::size_t digits = std::size_t{1} << digit_bits;
        std::uint32_t* const counts = counts_.as_array<std::uint32_t>(most_passes * digits);
        std::fill_n(counts, most_passes * digits, 0);
        const auto digit = [=](std::uint64_t item, unsigned pass) {
            return item >> (64 - (pass + 1) * digit_bits) & (digits - 1);
        };
        const unsigned passes = (bits + digit_bits - 1) / digit_bits;
        for (std::size_t i = 0; i < count; ++i) {
            for (unsigned pass = 0; pass < most_passes && pass < passes; ++pass) {
                ++counts[pass * digits + digit(items[i], pass)];
            }
        }
        std::uint64_t* spare = items + count;
        for (unsigned pass = passes; pass-- > 0; std::swap(items, spare)) {
            std::uint32_t* const places = counts + pass * digits;
            for (std::uint32_t place = 0, d = 0; d < digits; ++d) {
                place += std::exchange(places[d], place);
            }
            for (std::size_t i = 0; i < count; ++i) {
                spare[places[digit(items[i], pass)]++] = items[i];
            }
        }
        return items;
    }

    /// Equal keys tie too, and are common; only a tie between keys that may differ takes the branch.
    void schedule_ties(Task task, const Windows& windows, const std::uint64_t* items) {
        const auto ties = [=](std::size_t a, std::size_t b) { return (items[a] ^ items[b]) <= index_mask; };
        const std::uint64_t* const high = windows.words[0];
        const std::uint64_t* const low = windows.words[1];
        for (std::size_t i = 1; i < task.count; ++i) {
            const std::size_t a = items[i - 1] & index_mask;
            const std::size_t b = items[i] & index_mask;
            const std::uint64_t may_differ = (high[a] ^ high[b]) | (low[a] ^ low[b]) | (low[a] & continues);
            if ((may_differ & (0 - static_cast<std::uint64_t>(ties(i - 1, i)))) != 0) [[unlikely]] {
                std::size_t first = i - 1;
                while (first > 0 && ties(first - 1, first)) {
                    --first;
                }
                while (i < task.count && ties(first, i)) {
                    ++i;
                }
                schedule({task.offsets + first, i - first, task.depth});
            }
        }
    }

    const char* records_ = nullptr;
    std::vector<Task> tasks_;
    Buffer offsets_;
    Buffer before_;
    Buffer windows_;
    Buffer items_;
    Buffer counts_;
};

} // namespace mapfold::detail
