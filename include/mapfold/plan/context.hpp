#pragma once

#include <mapfold/text/fields_text.hpp>

#include <vector>

namespace mapfold::detail {

constexpr void add_to_counter(std::string_view name, std::int64_t& total, std::int64_t amount) {
    if (__builtin_add_overflow(total, amount, &total)) {
        throw_as<Error>({"the counter ", describe(name), " does not fit in 64 bits"});
    }
}

/// What one thread knows of the record in hand, and what it has counted.
class Context {
public:
    struct Position {
        std::string_view file;
        std::uint64_t offset = 0;
    };
    using Counters = std::vector<std::pair<std::string, std::int64_t>>;

    /// Asked for only by mappers that want it, so that the others pay nothing for each record.
    template <class Cursor>
    constexpr void follow(const Cursor& cursor) {
        cursor_ = &cursor;
        locate_ = [](const void* erased) { return static_cast<const Cursor*>(erased)->position(); };
    }

    constexpr void set_index(std::uint64_t index) { index_ = index; }

    [[nodiscard]] constexpr Position position() const {
        return cursor_ != nullptr ? locate_(cursor_) : Position{{}, index_};
    }

    template <class...>
    constexpr void count(std::string_view name, std::int64_t amount) {
        std::size_t i = 0;
        while (i < counters_.size() && counters_[i].first != name) {
            ++i;
        }
        if (i == counters_.size()) {
            counters_.emplace_back(name, 0);
            undo_.push_back({records_, 0});
        }
        std::int64_t& total = counters_[i].second;
        if (undo_[i].record != records_) {
            undo_[i] = {records_, total};
        }
        add_to_counter(name, total, amount);
    }

    /// The record in hand was a good one.
    constexpr void accept() { ++records_; }

    /// It was a bad one: takes back what was counted for it.
    constexpr void retract() {
        for (std::size_t i = 0; i < counters_.size(); ++i) {
            if (undo_[i].record == records_) {
                counters_[i].second = undo_[i].total;
            }
        }
    }

    /// How many records were accepted.
    [[nodiscard]] constexpr std::uint64_t records() const { return records_; }

    [[nodiscard]] constexpr const Counters& counters() const { return counters_; }

private:
    /// A counter's total before the last record that changed it.
    struct Undo {
        std::uint64_t record;
        std::int64_t total;
    };

    const void* cursor_ = nullptr;
    Position (*locate_)(const void*) = nullptr;
    std::uint64_t index_ = 0;
    std::uint64_t records_ = 0;
    Counters counters_;
    std::vector<Undo> undo_;
};

} // namespace mapfold::detail
