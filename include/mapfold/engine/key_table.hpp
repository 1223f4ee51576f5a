// A hash table from a key's bytes to a state.
#pragma once

#include <mapfold/record/fields.hpp>
#include <mapfold/shuffle/record.hpp>
#include <mapfold/shuffle/workspace.hpp>

#include <memory>

namespace mapfold::detail {

/// What a table needs to know of the type of its states.
struct StateType {
    /// Both are multiples of four.
    std::size_t size;
    std::size_t alignment;
    /// Moves a state and destroys the old one. Null if copying its bytes does that.
    void (*relocate)(void* to, void* from);
    /// Null if there is nothing to do.
    void (*destroy)(void* state);

    template <class T>
    static constexpr StateType of() {
        StateType type{(sizeof(T) + 3) / 4 * 4, std::max<std::size_t>(alignof(T), 4), nullptr, nullptr};
        if constexpr (!std::is_trivially_copyable_v<T>) {
            type.relocate = [](void* to, void* from) {
                new (to) T(std::move(*static_cast<T*>(from)));
                std::destroy_at(static_cast<T*>(from));
            };
            type.destroy = [](void* state) { std::destroy_at(static_cast<T*>(state)); };
        }
        return type;
    }
};

/// Entries (the state, the key's size, the key) lie end to end in the order that they came, so the common
/// keys, which come first, share cache lines. A sparse index of offsets finds them, nearly always at the
/// first try. All keys here lie in padded buffers.
class RawKeyTable {
public:
    /// The offset of an entry in words of four bytes, or 0.
    using Slot = std::uint32_t;

    explicit RawKeyTable(StateType type) : type_(type), used_(entry_size(0)) {}
    RawKeyTable(const RawKeyTable&) = delete;
    RawKeyTable& operator=(const RawKeyTable&) = delete;
    ~RawKeyTable() { destroy_states(); }

    /// `Width`, 16 or 32, changes only the speed: keys up to that size take no branch.
    template <std::size_t Width = 32>
    [[gnu::always_inline]] static std::uint64_t hash(std::string_view key) {
        if (key.size() > Width) [[unlikely]] {
            return hash_of_long(key);
        }
        const WordPair head = first_bytes<0>(key.data(), key.size());
        return hash(head, key.size(), Width == 16 ? WordPair{} : first_bytes<16>(key.data(), key.size()));
    }

    /// The same for a key that is given as words, with zeros after its end.
    [[gnu::always_inline]] static std::uint64_t hash(WordPair head, std::size_t size, WordPair tail = {}) {
        return spread(mix(head, size) + mix_tail(tail));
    }

    [[gnu::always_inline]] static std::uint64_t mix(WordPair bytes, std::uint64_t seed) {
        const std::uint64_t a = bytes.first ^ 0xD6E8FEB86659FD93;
        const std::uint64_t b = bytes.second ^ seed ^ 0x9E3779B97F4A7C15;
        // As two products, since g++ passes one of 128 bits through the stack.
        return a * b ^ static_cast<std::uint64_t>(UInt128{a} * b >> 64);
    }

    /// What a search needs, copied so that it can stay in registers. Valid until the table next grows.
    struct Finder {
        /// Where the state of the entry at offset 0 ends.
        char* base;
        Slot* index;
        unsigned shift;

        [[nodiscard]] Slot* slot(std::uint64_t hashed) const { return index + (hashed >> shift); }
        [[nodiscard]] char* state_end(const Slot* at) const { return base + std::size_t{*at} * 4; }

        /// Whether the entry whose state ends at `end` has this key.
        template <std::size_t Width = 32>
        [[nodiscard, gnu::always_inline]] static bool holds(const char* end, std::string_view key) {
            return load<std::uint32_t>(end) == key.size()
                && same_bytes<Width>(end + 4, key.data(), key.size());
        }

        static std::string_view key_at(const char* end) { return {end + 4, load<std::uint32_t>(end)}; }

        /// Where the state ends of a key that is given as words, or null.
        [[nodiscard, gnu::always_inline]] char* find(WordPair key, std::size_t size) const {
            for (std::size_t at = hash(key, size) >> shift;; at = (at + 1) << shift >> shift) {
                char* const end = state_end(index + at);
                if (const WordPair held = first_bytes(end + 4, size); load<std::uint32_t>(end) == size
                    && held.first == key.first && held.second == key.second) [[likely]] {
                    return end;
                }
                if (index[at] == 0) {
                    return nullptr;
                }
            }
        }
    };

    [[nodiscard]] Finder finder() const { return {entries_.data() + type_.size, index(), shift_}; }

    /// Where a search goes on from `slot`.
    [[nodiscard]] Slot* next(Slot* slot) const { return ++slot == index() + slots() ? index() : slot; }

    /// The key's state, or null with `slot` moved on to where `insert` should put it.
    template <std::size_t Width = 32>
    void* find(Slot*& slot, std::string_view key) const {
        for (const Finder table = finder(); *slot != 0; slot = next(slot)) {
            if (char* const end = table.state_end(slot); Finder::holds<Width>(end, key)) {
                return end - type_.size;
            }
        }
        return nullptr;
    }

    /// Returns the state, which `make(address)` constructs. There must be room.
    void* insert(Slot* slot, std::string_view key, auto make) {
        char* const entry = entries_.data() + used_;
        make(static_cast<void*>(entry));
        store(entry + type_.size, static_cast<std::uint32_t>(key.size()));
        copy_padded(entry + type_.size + 4, key.data(), key.size());
        *slot = static_cast<Slot>(used_ / 4);
        used_ += entry_size(key.size());
        ++size_;
        long_keys_ += key.size() > 16;
        return entry;
    }

    /// Whether `keys` more keys fit, with `key_bytes` between them.
    [[nodiscard]] bool has_room(std::size_t keys, std::size_t key_bytes) const {
        return size_ + keys <= most_keys_ && bytes_with(keys, key_bytes) <= entries_.size();
    }

    /// Makes that room. False if a table that is not empty would need more than `limit` bytes to do so.
    bool reserve(std::size_t keys, std::size_t key_bytes, std::size_t limit) {
        return has_room(keys, key_bytes) || grow(keys, key_bytes, limit);
    }

    /// Calls `f(key, state)`.
    void for_each(auto f) const {
        for (std::size_t at = entry_size(0); at != used_;) {
            char* const entry = entries_.data() + at;
            const std::string_view key = Finder::key_at(entry + type_.size);
            at += entry_size(key.size());
            f(key, static_cast<void*>(entry));
        }
    }

    /// Keeps the memory.
    void clear();
    /// Frees the memory.
    void reset();

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool has_short_keys() const { return long_keys_ <= size_ / 8; }
    [[nodiscard]] std::size_t used_bytes() const { return used_; }
    [[nodiscard]] std::size_t memory() const { return entries_.size() + index_.size(); }

private:
    /// Of a key's second 16 bytes. It is 0 if there are none.
    [[gnu::always_inline]] static std::uint64_t mix_tail(WordPair bytes) {
        constexpr std::uint64_t seed = 0x9FB21C651E98DF25;
        return mix(bytes, seed) - mix({}, seed);
    }

    /// Takes keys of more than 16 bytes.
    [[gnu::noinline, gnu::pure]] static std::uint64_t hash_of_long(std::string_view key) {
        const std::size_t size = key.size();
        std::uint64_t sum = mix(load<WordPair>(key.data()), size)
            + mix_tail(first_bytes<16>(key.data(), std::min<std::size_t>(size, 32)));
        for (std::size_t at = 32; at < size; at += 16) {
            sum = mix(first_bytes(key.data() + at, std::min<std::size_t>(size - at, 16)), sum);
        }
        return spread(sum);
    }

    /// After one product, keys that count up would crowd into some of the slots.
    static std::uint64_t spread(std::uint64_t sum) { return sum * 0xBF58476D1CE4E5B9; }

    [[nodiscard]] std::size_t entry_size(std::size_t key_size) const {
        return (type_.size + 4 + key_size + type_.alignment - 1) & ~(type_.alignment - 1);
    }
    [[nodiscard]] std::size_t bytes_with(std::size_t keys, std::size_t key_bytes) const {
        return used_ + keys * (type_.size + 4 + type_.alignment) + key_bytes + padding;
    }
    [[nodiscard]] Slot* index() const { return static_cast<Slot*>(static_cast<void*>(index_.data())); }
    [[nodiscard]] std::size_t slots() const { return index_.size() / sizeof(Slot); }

    bool grow(std::size_t keys, std::size_t key_bytes, std::size_t limit);
    void move_entries(Region larger);
    void build_index(std::size_t slot_count);
    void destroy_states();

    StateType type_;
    Region entries_;
    Region index_;
    std::size_t used_;
    std::size_t size_ = 0;
    std::size_t most_keys_ = 0;
    std::size_t long_keys_ = 0;
    unsigned shift_ = 0;
};

/// A thread's leave to add values straight to the states in its table, and so to write no records for them.
struct Shortcut {
    /// How many more it may add. The rest is valid unless that is 0.
    std::size_t credit = 0;
    RawKeyTable::Finder finder{};
};

/// The table with states of the type `T`. `reserve` must have been called.
template <class T>
class KeyTable : public RawKeyTable {
public:
    KeyTable() : RawKeyTable(StateType::of<T>()) {}

    [[nodiscard]] T* find(std::string_view key) const {
        Slot* slot = finder().slot(hash(key));
        return static_cast<T*>(RawKeyTable::find(slot, key));
    }

    /// The key's state, which is `fresh` if the key is new.
    T& insert(std::string_view key, T fresh) {
        Slot* slot = finder().slot(hash(key));
        void* state = RawKeyTable::find(slot, key);
        if (state == nullptr) {
            state = RawKeyTable::insert(slot, key, [&](void* at) { new (at) T(std::move(fresh)); });
        }
        return *static_cast<T*>(state);
    }
};

} // namespace mapfold::detail
