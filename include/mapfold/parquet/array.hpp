#pragma once

#include <mapfold/parquet/field.hpp>
#include <mapfold/record/error.hpp>
#include <mapfold/record/lanes.hpp>
#include <mapfold/text/printable.hpp>

namespace mapfold::detail::columnar {

/// Text, laid out as Arrow decodes it.
struct StoredText {
    std::uint32_t size = 0;
    const char* data = nullptr;

    static StoredText of(std::string_view text) {
        return {static_cast<std::uint32_t>(text.size()), text.data()};
    }
    [[nodiscard]] std::string_view view() const { return {data, size}; }
};

/// One field of a batch of rows, decoded. It has a slot for each row, or for each element of the list that it
/// is in.
struct ColumnArray {
    enum class State : std::uint8_t { present, null, bad };

    /// The column, as a message names it.
    std::string name;
    std::vector<State> states;
    /// A leaf's values: where Arrow decoded them if they needed no change, and otherwise in `storage`.
    const void* data = nullptr;
    /// Which of them each slot has. Slots share the values of a dictionary.
    const std::int32_t* indices = nullptr;
    std::tuple<std::vector<std::int32_t>, std::vector<std::int64_t>, std::vector<Int128>, std::vector<double>,
               std::vector<StoredText>>
        storage;
    /// The bytes of text that the file does not hold as text.
    std::vector<char> spelled;
    /// Where each list starts among the slots of its element, and where the last one ends.
    std::vector<std::size_t> offsets;
    std::vector<ColumnArray> children;
    /// What is wrong with each bad slot.
    std::vector<std::string> problems;

    template <class Stored>
    [[nodiscard]] std::vector<Stored>& values() {
        return std::get<std::vector<Stored>>(storage);
    }

    template <class Stored>
    [[nodiscard, gnu::always_inline]] Stored at(std::size_t slot) const {
        return load<Stored>(static_cast<const char*>(data) + indices[slot] * std::ptrdiff_t{sizeof(Stored)});
    }

    /// The first slot from `begin` that has no value, or `end`.
    [[nodiscard]] std::size_t next_gap(std::size_t begin, std::size_t end) const {
        for (const State state : {State::null, State::bad}) {
            const std::string_view bytes(reinterpret_cast<const char*>(states.data()), end);
            end = std::min(end, bytes.find(static_cast<char>(state), begin));
        }
        return end;
    }

    void mark_bad(std::size_t slot, std::string problem) {
        states[slot] = State::bad;
        problems.resize(states.size());
        problems[slot] = std::move(problem);
    }

    [[noreturn, gnu::noinline]] void refuse(std::string_view problem) const {
        throw_as<BadRecord>({"column \"", printable(name), "\": ", problem});
    }

    /// Reports a slot that has no value.
    [[noreturn, gnu::noinline]] void refuse(std::size_t slot) const {
        refuse(states[slot] == State::bad ? problems[slot] : "the value is null; read it as a std::optional");
    }
};

} // namespace mapfold::detail::columnar
