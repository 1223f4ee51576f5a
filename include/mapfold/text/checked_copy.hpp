#pragma once

#include <mapfold/text/marks.hpp>

namespace mapfold::detail {

/// Copies `text` into a padded buffer. False if `is_special`, which takes a byte or `Lanes`, holds for any of
/// it.
inline bool copy_unless(char* to, std::string_view text, auto is_special) {
    const std::size_t size = text.size();
    const char* const from = unbounded(text.data());
    const auto copy_lanes = [&](std::size_t at) {
        const auto lanes = load<Lanes>(from + at);
        store(to + at, lanes);
        return bit_mask(is_special(lanes));
    };

    std::uint32_t found = 0;
    if (size <= sizeof(Lanes) && is_padded(from)) {
        found = copy_lanes(0) & ((1U << size) - 1);
    } else if (size >= sizeof(Lanes)) {
        for (std::size_t at = 0; at + sizeof(Lanes) < size; at += sizeof(Lanes)) {
            found |= copy_lanes(at);
        }
        found |= copy_lanes(size - sizeof(Lanes));
    } else if (size >= 4) {
        // Four words, which overlap as they must, cover any size from 4 to 16 with no branch.
        const auto copy_word = [&](std::size_t at) {
            const auto word = load<std::uint32_t>(from + at);
            store(to + at, word);
            return word;
        };
        using Words [[gnu::vector_size(16)]] = std::uint32_t;
        const std::size_t inner = size / 8 * 4;
        const Words words{copy_word(0), copy_word(inner), copy_word(size - 4 - inner), copy_word(size - 4)};
        found = bit_mask(is_special(std::bit_cast<Lanes>(words)));
    } else {
        for (std::size_t at = 0; at < size; ++at) {
            to[at] = from[at];
            found |= static_cast<std::uint32_t>(is_special(static_cast<unsigned char>(from[at])));
        }
    }
    return found == 0;
}

} // namespace mapfold::detail
