#pragma once

#include <mapfold/record/fields.hpp>
#include <mapfold/shuffle/record.hpp>
#include <mapfold/shuffle/workspace.hpp>

#include <memory>

namespace mapfold::detail {

/// A hash table from a key's bytes to a `State`.
///
/// Entries (the state, the key's size, the key) lie end to end in the order that they came, so the common
/// keys, which come first, share cache lines. A sparse index of offsets finds them, nearly always at the
/// first try.
template <class State>
class KeyTable {
public:
    KeyTable() = default;
    KeyTable(const KeyTable&) = delete;
    KeyTable& operator=(const KeyTable&) = delete;
    ~KeyTable() { destroy_states(); }

    /// The key lies in a padded buffer, as all keys here do. `Width`, 16 or 32, changes only the speed: keys
    /// up to that size take no branch.
    template <std::size_t Width = 32>
    [[gnu::always_inline]] static std::uint64_t hash(std::string_view key) {
        constexpr std::uint64_t tail_seed = 0x9FB21C651E98DF25;
        if constexpr (Width == 16) {
            if (key.size() <= 16) [[likely]] {
                return mix(first_bytes(key.data(), key.size()), key.size()) + mix({}, tail_seed);
            }
        }
        const std::size_t head = std::min<std::size_t>(key.size(), 16);
        std::uint64_t sum = mix(first_bytes(key.data(), head), key.size())
            + mix(first_bytes(key.data() + head, std::min<std::size_t>(key.size() - head, 16)), tail_seed);
        for (std::size_t at = 32; at < key.size(); at += 16) [[unlikely]] {
            sum = mix(first_bytes(key.data() + at, std::min<std::size_t>(key.size() - at, 16)), sum);
        }
        return sum;
    }

    /// What `find` needs, copied so that it can stay in registers. Valid until the table next grows.
    struct Finder {
        char* entries;
        std::uint32_t* index;
        unsigned shift;

        [[nodiscard]] std::uint32_t* slot(std::uint64_t hashed) const { return index + (hashed >> shift); }
        [[nodiscard]] char* entry(const std::uint32_t* at) const {
            return entries + std::size_t{*at} * alignment;
        }

        /// Fetches all that `at` and a change to the state may touch.
        template <std::size_t Width>
        [[gnu::always_inline]] void prefetch(const std::uint32_t* at) const {
            __builtin_prefetch(entry(at), 1);
            if constexpr (key_offset + Width > 64) {
                __builtin_prefetch(entry(at) + 64, 1);
            }
            __builtin_prefetch(entry(at) + key_offset + Width - 1, 1);
        }

        /// The key's state if it is in this very slot.
        template <std::size_t Width = 32>
        [[nodiscard, gnu::always_inline]] State* at(const std::uint32_t* candidate,
                                                    std::string_view key) const {
            char* const found = entry(candidate);
            const bool matches =
                size_in(found) == key.size() && same_bytes<Width>(found + key_offset, key.data(), key.size());
            return matches ? state_in(found) : nullptr;
        }
    };

    [[nodiscard]] Finder finder() const { return {entries_.data(), index(), shift_}; }

    /// Where a search goes on from `slot`.
    [[nodiscard]] std::uint32_t* next(std::uint32_t* slot) const {
        return ++slot == index() + slots() ? index() : slot;
    }

    /// The key's state, or null with `slot` moved on to where `insert` should put it.
    State* find(std::uint32_t*& slot, std::string_view key) const {
        for (const Finder table = finder(); *slot != 0; slot = next(slot)) {
            if (State* const state = table.at(slot, key)) {
                return state;
            }
        }
        return nullptr;
    }

    /// There must be room.
    State& insert(std::uint32_t* slot, std::string_view key, State&& state) {
        char* const entry = entries_.data() + used_;
        auto* const placed = new (entry) State(std::move(state));
        store(entry + sizeof(State), static_cast<std::uint32_t>(key.size()));
        copy_padded(entry + key_offset, key.data(), key.size());
        *slot = static_cast<std::uint32_t>(used_ / alignment);
        used_ += entry_size(key.size());
        ++size_;
        long_keys_ += key.size() > 16;
        return *placed;
    }

    /// Whether `keys` more keys fit, with `key_bytes` between them.
    [[nodiscard]] bool has_room(std::size_t keys, std::size_t key_bytes) const {
        return size_ + keys <= most_keys(slots()) && bytes_with(keys, key_bytes) <= entries_.size();
    }

    /// Makes that room. False if the table would then take more than `limit` bytes, counting both copies.
    [[gnu::noinline]] bool grow(std::size_t keys, std::size_t key_bytes, std::size_t limit) {
        std::size_t slot_count = std::max<std::size_t>(slots(), 4096);
        while (most_keys(slot_count) < size_ + keys) {
            slot_count *= slot_count < 1048576 ? 4 : 2;
        }
        const std::size_t needed = bytes_with(keys, key_bytes);
        const std::size_t bytes = needed <= entries_.size() ? 0 : std::bit_ceil(needed + needed / 2);
        if (size_ != 0
            && (entries_.size() + bytes + slot_count * sizeof(std::uint32_t) > limit
                || bytes / alignment > std::uint32_t(-1))) {
            return false;
        }
        if (bytes != 0) {
            move_entries(Region(bytes));
        }
        if (slot_count != slots()) {
            build_index(slot_count);
        }
        return true;
    }

    /// Calls `f(key, state)`.
    void for_each(auto f) const {
        for (std::size_t at = first_entry; at != used_;) {
            char* const entry = entries_.data() + at;
            at += entry_size(size_in(entry));
            f(std::string_view(entry + key_offset, size_in(entry)), *state_in(entry));
        }
    }

    /// Keeps the memory.
    void clear() {
        destroy_states();
        std::fill_n(index(), slots(), 0);
    }

    /// Frees the memory.
    void reset() {
        destroy_states();
        entries_ = {};
        index_ = {};
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool has_short_keys() const { return long_keys_ <= size_ / 8; }
    [[nodiscard]] std::size_t used_bytes() const { return used_; }
    [[nodiscard]] std::size_t memory() const { return entries_.size() + index_.size(); }

private:
    static constexpr std::size_t alignment = std::max<std::size_t>(alignof(State), 4);
    static constexpr std::size_t key_offset = sizeof(State) + sizeof(std::uint32_t);

    static constexpr std::size_t entry_size(std::size_t key_size) {
        return (key_offset + key_size + alignment - 1) & ~(alignment - 1);
    }

    /// Empty slots point at an entry whose size no key has, which saves `Finder::at` a test.
    static constexpr std::size_t first_entry = entry_size(0);

    /// Collisions cost mispredicted branches, so the index is the emptier the more cheaply it can be.
    static constexpr std::size_t most_keys(std::size_t slots) {
        return slots / (slots <= 16384 ? 8 : slots <= 1048576 ? 4 : 2);
    }

    static std::uint64_t mix(WordPair bytes, std::uint64_t seed) {
        const UInt128 product =
            UInt128{bytes.first ^ 0xD6E8FEB86659FD93} * (bytes.second ^ seed ^ 0x9E3779B97F4A7C15);
        return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
    }

    static std::size_t size_in(const char* entry) { return load<std::uint32_t>(entry + sizeof(State)); }
    static State* state_in(char* entry) {
        return std::launder(static_cast<State*>(static_cast<void*>(entry)));
    }

    [[nodiscard]] std::uint32_t* index() const {
        return static_cast<std::uint32_t*>(static_cast<void*>(index_.data()));
    }
    [[nodiscard]] std::size_t slots() const { return index_.size() / sizeof(std::uint32_t); }

    [[nodiscard]] std::size_t bytes_with(std::size_t keys, std::size_t key_bytes) const {
        return used_ + keys * (key_offset + alignment) + key_bytes + padding;
    }

    void move_entries(Region larger) {
        if (size_ != 0) {
            std::memcpy(larger.data(), entries_.data(), used_);
        }
        store(larger.data() + sizeof(State), ~std::uint32_t{0});
        if constexpr (!std::is_trivially_copyable_v<State>) {
            for_each([&](std::string_view key, State& state) {
                State* const old = &state;
                new (larger.data() + (key.data() - key_offset - entries_.data())) State(std::move(*old));
                std::destroy_at(old);
            });
        }
        entries_ = std::move(larger);
    }

    void build_index(std::size_t slot_count) {
        index_ = {};
        index_ = Region(slot_count * sizeof(std::uint32_t));
        std::fill_n(index(), slot_count, 0);
        shift_ = static_cast<unsigned>(std::countl_zero(std::uint64_t{slot_count})) + 1;
        for_each([this, table = finder()](std::string_view key, State& /*state*/) {
            std::uint32_t* slot = table.slot(hash(key));
            while (*slot != 0) {
                slot = next(slot);
            }
            *slot = static_cast<std::uint32_t>(
                static_cast<std::size_t>(key.data() - key_offset - table.entries) / alignment);
        });
    }

    void destroy_states() {
        if constexpr (!std::is_trivially_destructible_v<State>) {
            for_each([](std::string_view /*key*/, State& state) { state.~State(); });
        }
        used_ = first_entry;
        size_ = long_keys_ = 0;
    }

    Region entries_;
    Region index_;
    std::size_t used_ = first_entry;
    std::size_t size_ = 0;
    std::size_t long_keys_ = 0;
    unsigned shift_ = 0;
};

} // namespace mapfold::detail
