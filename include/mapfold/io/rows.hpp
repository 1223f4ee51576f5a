// A chunk is read in two passes: the first lists where its records and cells end, a block at a time, and the
// second walks those lists. So no record has to wait for a search through the one before it.
#pragma once

#include <mapfold/io/line_ends.hpp>

#include <algorithm>

namespace mapfold::detail {

#if defined(__x86_64__) && !defined(__AVX2__)
[[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] void run_with_bit_instructions(auto pass) { pass(); }
#endif

/// Runs a pass that is mostly counting and clearing bits. Plain x86-64 has no instructions for those, so the
/// same code is also compiled for the processors that do.
[[gnu::always_inline]] inline void run_bit_pass(auto pass) {
#if defined(__x86_64__) && !defined(__AVX2__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        return run_with_bit_instructions(pass);
    }
#endif
    pass();
}

/// A rising list of places in a chunk.
class Offsets {
public:
    /// Adds `base` plus the place of each bit. Four are written at a time, whether needed or not, so that
    /// the loop's length seldom changes from one block to the next.
    [[gnu::always_inline]] void add_marks(std::size_t base, std::uint64_t marks) {
        char* to = bytes_.room(64 * sizeof(std::uint32_t));
        bytes_.commit(to + count_bits(marks) * sizeof(std::uint32_t));
        do {
#pragma GCC unroll 4
            for (std::size_t i = 0; i < 4; ++i, marks &= marks - 1) {
                store(to + i * sizeof(std::uint32_t),
                      static_cast<std::uint32_t>(base + lowest_bit(marks | std::uint64_t{1} << 63)));
                // Keeps the four stores apart: packing them into a vector costs more than it saves.
                asm("" : "+r"(to));
            }
            to += 4 * sizeof(std::uint32_t);
        } while (marks != 0);
    }

    [[gnu::noinline]] void add(std::size_t offset) { add_marks(offset, 1); }
    void clear() { bytes_.clear(); }

    [[nodiscard]] const std::uint32_t* begin() const {
        return reinterpret_cast<std::uint32_t*>(bytes_.data());
    }
    [[nodiscard]] const std::uint32_t* end() const { return begin() + bytes_.size() / sizeof(std::uint32_t); }

private:
    Buffer bytes_;
};

/// The records of a chunk, and how far a scan of them has come.
class Records {
public:
    /// `mark_ends(offset, valid)` is called for each block in turn and marks where records end.
    [[gnu::always_inline]] void index(std::string_view text, auto mark_ends) {
        Offsets ends = std::move(ends_);
        ends.clear();
        for_each_block(text, [&](std::size_t offset, std::uint64_t valid) __attribute__((always_inline)) {
            ends.add_marks(offset, mark_ends(offset, valid));
        });
        ends_ = std::move(ends);
        text_ = text.data();
        if (start_of(ends_.end()) < text.size()) {
            ends_.add(text.size());
        }
        next_ = ends_.begin();
    }

    [[gnu::noinline]] void index_lines(std::string_view text) {
        run_bit_pass([this, text] {
            index(text,
                  [text, marker = LineEndMarker(text)](std::size_t offset, std::uint64_t valid) mutable {
                      return marker(text.data() + offset, valid).ends;
                  });
        });
    }

    /// Calls `visit(text, first, end)` for each record that has not been visited yet.
    [[gnu::always_inline]] void scan(auto&& visit) {
        const char* const text = text_;
        const std::uint32_t* const last = ends_.end();
        std::size_t first = next_start();
        for (const std::uint32_t* at = next_; at != last;) {
            const std::size_t end = *at;
            next_ = ++at;
            visit(text, first, end);
            first = after_line_end(text, end);
        }
    }

    [[nodiscard]] std::size_t next_start() const { return start_of(next_); }

    /// The record that was visited last.
    [[nodiscard]] std::string_view current() const {
        return next_ == ends_.begin() ? std::string_view(text_, 0)
                                      : std::string_view(text_ + start_of(next_ - 1), text_ + next_[-1]);
    }

private:
    [[nodiscard]] std::size_t start_of(const std::uint32_t* end) const {
        return end == ends_.begin() ? 0 : after_line_end(text_, end[-1]);
    }

    Offsets ends_;
    const char* text_ = nullptr;
    const std::uint32_t* next_ = nullptr;
};

/// One record and the separators in it.
struct Row {
    const char* chunk;
    std::size_t first;
    std::size_t end;
    const std::uint32_t* separators;
    std::size_t cell_count;

    [[nodiscard]] std::string_view text() const { return {chunk + first, end - first}; }

    [[nodiscard, gnu::always_inline]] std::string_view cell(std::size_t index) const {
        const std::size_t from = index == 0 ? first : std::size_t{separators[index - 1]} + 1;
        const std::size_t to = index + 1 == cell_count ? end : separators[index];
        return {chunk + from, to - from};
    }
};

/// Records that should each have the same number of cells.
class Rows {
public:
    struct Marks {
        std::uint64_t ends;
        std::uint64_t separators;
    };

    /// `marker(text, offset, valid)` is called for each block in turn and returns its `Marks`.
    template <class Marker>
    [[gnu::noinline]] void index(std::string_view text, std::size_t cell_count, Marker marker) {
        run_bit_pass([this, text, marker] {
            Marker mark = marker;
            Offsets separators = std::move(separators_);
            separators.clear();
            records_.index(text, [&](std::size_t offset, std::uint64_t valid) __attribute__((always_inline)) {
                const Marks marks = mark(text.data(), offset, valid);
                separators.add_marks(offset, marks.separators);
                return marks.ends;
            });
            separators_ = std::move(separators);
        });
        // Past every record, so that a short row at the end fails its check as any other does.
        for (std::size_t i = 0; i < cell_count; ++i) {
            separators_.add(text.size() + 1);
        }
    }

    /// Calls `visit(row)` for each row not yet visited that has `cell_count` cells, and `misfit(row)` for
    /// others.
    [[gnu::always_inline]] void scan(std::size_t cell_count, auto&& visit, auto&& misfit) {
        const std::uint32_t* next = first_separator_from(records_.next_start());
        records_.scan([&](const char* text, std::size_t first,
                          std::size_t end) __attribute__((always_inline)) {
            const std::uint32_t* const own = next;
            next += cell_count - 1;
            if (__builtin_expect(*next > end, 1) && __builtin_expect(cell_count == 1 || next[-1] < end, 1)) {
                visit(Row{text, first, end, own, cell_count});
            } else {
                for (next = own; *next < end;) {
                    ++next;
                }
                misfit(Row{text, first, end, own, static_cast<std::size_t>(next - own) + 1});
            }
        });
    }

    [[nodiscard]] std::string_view current() const { return records_.current(); }

private:
    [[nodiscard, gnu::noinline]] const std::uint32_t* first_separator_from(std::size_t offset) const {
        return std::lower_bound(separators_.begin(), separators_.end(), offset);
    }

    Records records_;
    Offsets separators_;
};

} // namespace mapfold::detail
