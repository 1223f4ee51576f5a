#pragma once

#include <mapfold/combiners/lazy_set.hpp>

#include <string>

namespace mapfold::detail {

/// A set of texts that lie one after another, each as its size and then its bytes in whole words. So none
/// takes an allocation, and they are hashed and compared a word at a time.
template <class...>
struct TextSet {
    struct Width {
        static constexpr std::size_t of(std::uint64_t size) { return 1 + (size + 7) / 8; }
    };

    LazySet<std::uint64_t, Width> words;

    [[gnu::always_inline]] constexpr void insert(std::string_view text) {
        words.need_room(Width::of(text.size()));
        words.append(text.size());
        for (; text.size() > 8; text.remove_prefix(8)) {
            words.append(word_of(text.data(), 8));
        }
        if (!text.empty()) {
            words.append(word_of(text.data(), text.size()));
        }
    }

    constexpr void absorb(TextSet&& other) { words.absorb(std::move(other.words)); }

    constexpr std::size_t size() {
        words.items();
        return words.count();
    }

    constexpr std::vector<std::string> sorted() {
        std::vector<const std::uint64_t*> items(size());
        const std::uint64_t* next = words.values.data();
        for (const std::uint64_t*& item : items) {
            item = std::exchange(next, next + Width::of(*next));
        }
        std::sort(items.begin(), items.end(), [](const std::uint64_t* a, const std::uint64_t* b) {
            const std::uint64_t* const end = a + Width::of(std::min(*a, *b));
            const auto [left, right] = std::mismatch(a + 1, end, b + 1);
            return left != end ? *left < *right : *a < *b;
        });
        std::vector<std::string> texts;
        texts.reserve(items.size());
        for (const std::uint64_t* const item : items) {
            std::string& text = texts.emplace_back(*item, '\0');
            char* const to = text.data();
            const std::size_t size = text.size();
            for (std::size_t at = 0; at < size; at += 8) {
                const auto bytes = std::bit_cast<std::array<char, 8>>(__builtin_bswap64(item[1 + at / 8]));
                size - at >= 8 ? std::copy_n(bytes.data(), 8, to + at)
                               : std::copy_n(bytes.data(), size - at, to + at);
            }
        }
        return texts;
    }

private:
    /// The first byte is highest, so that words sort as their texts do.
    [[gnu::always_inline]] static constexpr std::uint64_t word_of(const char* bytes, std::size_t size) {
        return __builtin_bswap64(little_endian(bytes, size));
    }
};

} // namespace mapfold::detail
