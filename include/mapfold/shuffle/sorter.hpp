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
    static constexpr std::size_t bytes_per_record = 36;

    /// The offsets of the `count` records, in the order of their keys, which agree in their first `depth`
    /// bytes.
    [[gnu::noinline]] std::span<const std::uint32_t> sort(std::string_view records, std::size_t count,
                                                          std::size_t depth) {
        if (count == 0) {
            return {};
        }
        records_ = records.data();
        std::uint32_t* const offsets = offsets_.as_array<std::uint32_t>(count);
        // Finding each record takes a chain of loads, so the first look at the keys is taken while it waits.
        std::uint32_t at = 0;
        refine({offsets, count, depth}, look(count, [&, first = records.data()](std::size_t i) {
                   const Record record(first + (offsets[i] = at));
                   at = static_cast<std::uint32_t>(record.end() - first);
                   return std::string_view(record.key().data() + depth, record.key().size() - depth);
               }));
        while (!tasks_.empty()) {
            const Task task = tasks_.back();
            tasks_.pop_back();
            refine(task,
                   look(task.count, [&](std::size_t i) { return key_at(task.offsets[i], task.depth); }));
        }
        return {offsets, count};
    }

    /// Scratch space, already in the cache, that the caller may use between sorts.
    std::pair<Buffer&, Buffer&> spare() { return {items_, windows_}; }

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
    static constexpr std::size_t few = 32;
    static constexpr unsigned least_digit_bits = 7;
    static constexpr unsigned most_digit_bits = 11;
    static constexpr unsigned most_passes = 3;
    static constexpr std::uint64_t index_mask =
        (std::uint64_t{1} << (64 - most_passes * most_digit_bits)) - 1;

    [[nodiscard]] std::string_view key_at(std::uint32_t offset, std::size_t depth) const {
        const std::string_view key = Record(records_ + offset).key();
        return {key.data() + depth, key.size() - depth};
    }

    void schedule(Task task) {
        if (task.count > few) {
            tasks_.push_back(task);
        } else if (task.count > 1) {
            sort_few(task);
        }
    }

    /// Ranks the keys by the first bytes that differ, which takes no branch on them. An insertion sort then
    /// settles whatever still ties, and otherwise only confirms the order.
    void sort_few(Task task) const {
        const std::size_t count = task.count;
        const auto key = [&](std::uint32_t offset) { return key_at(offset, task.depth); };
        const char* const first = key(task.offsets[0]).data();
        std::uint32_t offsets[few];
        std::size_t same = 16;
        for (std::size_t i = 0; i < count; ++i) {
            const std::string_view bytes = key(offsets[i] = task.offsets[i]);
            same = std::min(same, std::min(bytes.size(), agreeing_bytes<16>(bytes.data(), first)));
        }
        std::uint64_t words[few + 4];
        for (std::size_t i = 0; i < count; ++i) {
            const std::string_view rest = key_at(offsets[i], task.depth + same);
            words[i] =
                __builtin_bswap64(first_bytes(rest.data(), std::min<std::size_t>(rest.size(), 7)).first) | i;
        }
        std::fill_n(words + count, 4, ~std::uint64_t{0});
        std::uint64_t ranked[few + 4];
        for (std::size_t i = 0; i < count; i += 4) {
            std::size_t ranks[4]{};
            for (std::size_t j = 0; j < count; ++j) {
                for (std::size_t k = 0; k < 4; ++k) {
                    ranks[k] += words[j] < words[i + k];
                }
            }
            for (std::size_t k = 0; k < 4; ++k) {
                ranked[ranks[k]] = words[i + k];
            }
        }
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t moving = offsets[ranked[i] % few];
            std::size_t to = i;
            for (; to > 0 && (ranked[to - 1] ^ ranked[i]) < few
                 && sorts_before(key(moving), key(task.offsets[to - 1]));
                 --to) {
                task.offsets[to] = task.offsets[to - 1];
            }
            task.offsets[to] = moving;
        }
    }

    [[gnu::noinline]] void refine(Task task, const Windows& windows) {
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
        const bool is_small = task.count < 1024;
        const unsigned bits =
            std::min(varying_bits, most_passes * (is_small ? least_digit_bits : most_digit_bits));
        std::uint64_t* const unsorted = pack(windows, task.count, bits);
        const std::uint64_t* const items = is_small ? radix_sort<least_digit_bits>(unsorted, task.count, bits)
                                                    : radix_sort<most_digit_bits>(unsorted, task.count, bits);

        // The half of `items_` that the sort did not end in is free.
        char* const before = items_.data() + (items == unsorted ? task.count * sizeof *items : 0);
        std::memcpy(before, task.offsets, task.count * sizeof *task.offsets);
        for (std::size_t i = 0; i < task.count; ++i) {
            task.offsets[i] = load<std::uint32_t>(before + (items[i] & index_mask) * sizeof *task.offsets);
        }
        if (bits < varying_bits || windows.any_continues) {
            schedule_ties(task, windows, items);
        }
    }

    template <class KeyAt>
    [[gnu::always_inline]] Windows look(std::size_t count, KeyAt key_of) {
        std::uint64_t* const high = windows_.as_array<std::uint64_t>(2 * count);
        std::uint64_t* const low = high + count;
        std::uint64_t any[2] = {0, 0};
        std::uint64_t all[2] = {~any[0], ~any[1]};
        std::size_t least_left = continues;
        for (std::size_t i = 0; i < count; ++i) {
            const std::string_view key = key_of(i);
            const std::size_t left = std::min<std::size_t>(key.size(), continues);
            const WordPair bytes = first_bytes(key.data(), left);
            const std::uint64_t first = high[i] = __builtin_bswap64(bytes.first);
            const std::uint64_t second = low[i] =
                (__builtin_bswap64(bytes.second) & ~std::uint64_t{0xFF}) | left;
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
    template <unsigned DigitBits>
    static const std::uint64_t* radix_sort(std::uint64_t* items, std::size_t count, unsigned bits) {
        constexpr std::size_t digits = std::size_t{1} << DigitBits;
        const auto digit = [](std::uint64_t item, unsigned pass) {
            return item >> (64 - (pass + 1) * DigitBits) & (digits - 1);
        };
        std::uint32_t places[most_passes][digits]{};
        for (std::size_t i = 0; i < count; ++i) {
            for (unsigned pass = 0; pass < most_passes; ++pass) {
                ++places[pass][digit(items[i], pass)];
            }
        }
        std::uint64_t* spare = items + count;
        for (unsigned pass = (bits + DigitBits - 1) / DigitBits; pass-- > 0; std::swap(items, spare)) {
            std::uint32_t place = 0;
            for (std::uint32_t& entry : places[pass]) {
                place += std::exchange(entry, place);
            }
#pragma GCC unroll 4
            for (std::size_t i = 0; i < count; ++i) {
                spare[places[pass][digit(items[i], pass)]++] = items[i];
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

    Buffer windows_;
    Buffer items_;
};

} // namespace mapfold::detail
