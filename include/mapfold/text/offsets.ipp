#pragma once

#include <mapfold/linkage.hpp>
#include <mapfold/text/list_marks.hpp>

namespace mapfold::detail {

// Four are written at a time, needed or not, so that the loop's length seldom changes from word to word.
[[gnu::always_inline]] inline char* write_places(char* end, std::size_t base,
                                                 std::span<const std::uint64_t> words) {
    constexpr std::size_t size = sizeof(std::uint32_t);
    for (std::uint64_t marks : words) {
        char* to = std::exchange(end, end + count_bits(marks) * size);
        do {
#pragma GCC unroll 4
            for (std::size_t i = 0; i < 4; ++i, marks &= marks - 1) {
                store(to + i * size,
                      static_cast<std::uint32_t>(base + lowest_bit(marks | std::uint64_t{1} << 63)));
                // Keeps the four stores apart: packing them into a vector costs more than it saves.
                asm("" : "+r"(to));
            }
            to += 4 * size;
        } while (marks != 0);
        base += 64;
    }
    return end;
}

#ifdef __x86_64__
/// The same, sixteen at a time, for x86 processors from 2019 on: one instruction gathers a word's places.
[[gnu::target("avx512vbmi2,avx512bw,popcnt")]] inline char*
compress_places(char* end, std::size_t base, std::span<const std::uint64_t> words) {
    using Bytes [[gnu::vector_size(64)]] = char;
    using Places [[gnu::vector_size(64)]] = std::uint32_t;
    static constexpr std::array<char, 64> counting = [] {
        std::array<char, 64> numbers{};
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            numbers[i] = static_cast<char>(i);
        }
        return numbers;
    }();
    Bytes every_place;
    std::memcpy(&every_place, counting.data(), sizeof every_place);
    Places bases = Places{} + static_cast<std::uint32_t>(base);
    for (const std::uint64_t marks : words) {
        char* to = std::exchange(
            end, end + static_cast<unsigned>(__builtin_popcountll(marks)) * sizeof(std::uint32_t));
        Bytes marked = __builtin_ia32_compressqi512_mask(every_place, every_place, marks);
        for (;;) {
            Places places;
            // g++ makes several instructions of the portable spelling.
            asm("vpmovzxbd %x1, %0" : "=v"(places) : "v"(marked));
            places += bases;
            std::memcpy(to, &places, sizeof places);
            if ((to += sizeof places) >= end) [[likely]] {
                break;
            }
            asm("valignd $4, %0, %0, %0" : "+v"(marked));
        }
        bases += 64;
    }
    return end;
}
#endif

MAPFOLD_CORE void Offsets::add_marks(std::size_t base, std::span<const std::uint64_t> words) {
    char* const room = bytes_.room(64 * words.size() * sizeof(std::uint32_t));
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512bw")) {
        return bytes_.commit(compress_places(room, base, words));
    }
#endif
    run_with_best_blocks([this, room, base, words](auto) { bytes_.commit(write_places(room, base, words)); });
}

MAPFOLD_CORE void LineList::index(PaddedText text) {
    ends_.clear();
    list_marks(text, LineEndMarker(text), std::array{&ends_});
    text_ = text.data();
    if (start_of(ends_.end()) < text.size()) {
        ends_.add(text.size());
    }
    next_ = ends_.begin();
}

} // namespace mapfold::detail
