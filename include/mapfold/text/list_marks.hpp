// The first pass over a chunk: from blocks of text to lists of places.
#pragma once

#include <mapfold/text/offsets.hpp>

#include <algorithm>
#include <array>

namespace mapfold::detail {

/// Adds to `lists[i]` the places in `text` that word `i` of `marker(block)` marks; a lone word needs no
/// array. Marking and listing alternate over stretches of blocks, since the processor overlaps the rounds of
/// two short loops better than one long.
template <std::size_t N>
void list_marks(std::string_view text, auto marker, std::array<Offsets*, N> lists) {
    constexpr std::size_t stretch = 64;
    for (std::size_t base = 0; base < text.size(); base += 64 * stretch) {
        const std::size_t blocks = std::min(stretch, (text.size() - base + 63) / 64);
        std::uint64_t words[N][stretch];
        std::uint64_t any_of_last = 0;
        run_with_best_blocks(
            [&marker, &words, &any_of_last, text, base, blocks]<class B>(std::type_identity<B>) {
                auto mark = marker;
                std::uint64_t any = 0;
                for (std::size_t block = 0; block < blocks; ++block) {
                    const std::array<std::uint64_t, N> marks{mark(B(text, base + 64 * block))};
                    for (std::size_t i = 0; i < N; ++i) {
                        words[i][block] = marks[i];
                    }
                    any |= marks.back();
                }
                marker = mark;
                any_of_last = any;
            });
        // The last list is the one that is often empty.
        for (std::size_t i = 0; i < (any_of_last != 0 ? N : N - 1); ++i) {
            lists[i]->add_marks(base, {words[i], blocks});
        }
    }
}

} // namespace mapfold::detail
