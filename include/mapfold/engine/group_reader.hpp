// From a group's records to the reducer's arguments.
#pragma once

#include <mapfold/engine/execution.hpp>
#include <mapfold/engine/heap_bytes.hpp>
#include <mapfold/engine/wire.hpp>

namespace mapfold::detail {

/// The first record from `at` on that has another key, or `end`.
inline const char* next_key(const Groups& groups, const char* at, const char* end) {
    const std::string_view key = Record(at).key();
    do {
        at = groups.after(at);
    } while (at != end && same_key(Record(at).key(), key));
    return at;
}

inline std::uint64_t count_keys(const Groups& groups, const char* at, const char* end) {
    std::uint64_t count = 0;
    for (; at != end; at = next_key(groups, at, end)) {
        ++count;
    }
    return count;
}

template <class S>
class GroupReader {
public:
    GroupReader(Execution& run, const Groups& groups)
        : groups_(&groups), workspace_(&run.workspace),
          state_share_(workspace_->budget.state() / workspace_->budget.threads),
          in_halves_(run.holds_combiners_back) {}

    /// Moves to the group that starts at `start`, whose key it returns. Views into the last one become
    /// invalid.
    [[gnu::always_inline]] typename S::GroupKey open(const Groups::Start* start) {
        strings_.clear();
        at_ = start[0].at;
        end_ = start[1].at;
        if constexpr (!S::combines) {
            size_ = start[1].index - start[0].index;
        } else if constexpr (S::groups) {
            size_ = count_keys(*groups_, at_, end_);
        }
        return Wire<S>::group_key(Record(at_), strings_);
    }

    /// How many values the reducer is given.
    [[nodiscard]] std::uint64_t size() const { return size_; }

    [[gnu::always_inline]] auto argument() {
        if constexpr (S::combines && !S::groups) {
            return combined(at_, end_);
        } else {
            return Values<Cursor>({at_, this}, {end_, this}, size_);
        }
    }

private:
    using Item = typename S::Item;

    struct Cursor {
        const char* at = nullptr;
        GroupReader* reader = nullptr;

        [[nodiscard, gnu::always_inline]] Item read() const {
            if constexpr (Viewing<Item>) {
                if (const std::size_t kept = reader->strings_.memory(); kept != 0) [[unlikely]] {
                    reader->check_kept(kept);
                }
                return reader->item(at, reader->strings_);
            } else {
                Decoder::Strings copied;
                return reader->item(at, copied);
            }
        }

        [[gnu::always_inline]] void next() {
            at = S::combines ? next_key(*reader->groups_, at, reader->end_) : reader->groups_->after(at);
        }
    };

    [[gnu::always_inline]] Item item(const char* at, Decoder::Strings& strings) const {
        const Record record(at);
        if constexpr (!S::groups) {
            return Wire<S>::value(record, strings);
        } else if constexpr (S::combines) {
            return {Wire<S>::whole_key(record, strings), combined(at, next_key(*groups_, at, end_))};
        } else {
            return {Wire<S>::whole_key(record, strings), Wire<S>::value(record, strings)};
        }
    }

    [[gnu::always_inline]] typename S::Value combined(const char* at, const char* end) const {
        return S::Fold::finish(in_halves_ ? fold_in_halves(at, end) : fold(at, end));
    }

    /// The records are the mapper's values and the map side's states, in any order.
    [[gnu::always_inline]] auto fold(const char* at, const char* end) const {
        using Fold = typename S::Fold;
        using State = typename Fold::State;
        Decoder::Strings unused;
        const Record first(at);
        State state = first.is_partial() ? Packed::decode<State>(first.value(), unused)
                                         : Fold::lift(Wire<S>::value(first, unused));
        [[maybe_unused]] const char* watched = at;
        [[maybe_unused]] std::unique_lock<std::mutex> turn;
        while ((at = groups_->after(at)) != end) {
            if (const Record record(at); record.is_partial()) {
                Fold::merge(state, Packed::decode<State>(record.value(), unused));
            } else {
                Fold::add(state, Wire<S>::value(record, unused));
            }
            if constexpr (!std::is_trivially_destructible_v<State>) {
                if (static_cast<std::size_t>(at - watched) > state_share_ / 32) [[unlikely]] {
                    watched = at;
                    make_room(heap_bytes(state), turn);
                }
            }
        }
        return state;
    }

    /// Another grouping and another order than any other run would use.
    [[gnu::cold, gnu::noinline]] auto fold_in_halves(const char* at, const char* end) const {
        const auto once = [this](const char* from, const char* to)
                              __attribute__((noinline)) { return fold(from, to); };
        const char* middle = groups_->after(at);
        while (middle - at < (end - at) / 3) {
            middle = groups_->after(middle);
        }
        auto state = once(middle == end ? at : middle, end);
        if (middle != end) {
            S::Fold::merge(state, once(at, middle));
        }
        return state;
    }

    /// Text that is not stored as it reads is copied, and kept until the reducer returns.
    [[gnu::noinline]] void check_kept(std::size_t bytes) const {
        if (bytes > workspace_->budget.state()) {
            throw Error("the text that its values view does not fit in memory; raise --memory, or emit "
                        "std::string in place of std::string_view");
        }
    }

    /// Large states take turns, so that what fits does not depend on the number of threads.
    [[gnu::cold]] void make_room(std::size_t heap, std::unique_lock<std::mutex>& turn) const {
        if (heap > state_share_ && !turn) {
            turn = std::unique_lock(workspace_->large_state);
        }
        if (heap > workspace_->budget.state()) {
            throw Error("its combined value does not fit in memory; raise --memory, use a sketch such as "
                        "ApproxDistinct, or drop combine and stream the values with sort_values | reduce");
        }
    }

    const Groups* groups_;
    Workspace* workspace_;
    std::size_t state_share_;
    bool in_halves_;
    const char* at_ = nullptr;
    const char* end_ = nullptr;
    std::uint64_t size_ = 1;
    Decoder::Strings strings_;
};

} // namespace mapfold::detail
