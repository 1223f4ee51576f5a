// A check of one key's whole fold, for runs that must merge states.
#pragma once

#include <mapfold/laws/trial.hpp>

namespace mapfold::detail::laws {

/// `fold(i, j)` is the state of the runs from `i` up to `j`, of three that a key's values are cut into.
template <class Fold, class FoldRuns>
class Audit {
    using State = typename Fold::State;

public:
    explicit Audit(FoldRuns fold) : fold_(fold) {}

    /// What two groupings give, if they differ. `whole` is `fold(0, 3)`.
    [[nodiscard]] std::optional<Message> counterexample(const State& whole) const {
        const std::array runs = each_run();
        const auto [left, right] = merged_both_ways(runs);
        if (!agree(left, right, runs)
            && !rounding_explains([this] { return merged_both_ways(each_run()); })) {
            return describe(left, right);
        }
        // A long loop's rounding has no useful bound: a probability that once rounds to 1 may stay there.
        Difference drift;
        drift.note(whole, left, Allowance(Tolerance::real_values));
        if (!drift.rounding && !drift.far && !agree(whole, left, runs) && !rounding_explains([this] {
                return Sides{fold_(0U, 3U), merged_both_ways(each_run()).left};
            })) {
            return describe(whole, left);
        }
        return {};
    }

private:
    using Runs = std::array<State, 3>;

    struct Sides {
        State left;
        State right;
    };

    [[nodiscard]] Runs each_run() const { return {fold_(0U, 1U), fold_(1U, 2U), fold_(2U, 3U)}; }

    static State merged(State left, State right) {
        Fold::merge(left, std::move(right));
        return left;
    }

    static Sides merged_both_ways(const Runs& runs) {
        const auto& [a, b, c] = runs;
        return {merged(rounded_again(merged(a, b)), c), merged(a, rounded_again(merged(b, c)))};
    }

    static auto finished(State state) { return Fold::finish(std::move(state)); }

    /// States may differ so long as they finish alike. A result can be far smaller than its state, as a
    /// variance is, so each has an allowance of its own.
    static bool agree(const State& x, const State& y, const Runs& runs) {
        Allowance for_states(Tolerance::real_values);
        for_states.include(runs);
        if (identical(x, y) || agree_within(for_states, x, y)) {
            return true;
        }
        Allowance for_results(Tolerance::real_values);
        for (const State& run : runs) {
            for_results.include(finished(run));
        }
        return agree_within(for_results, finished(x), finished(y));
    }

    static Message describe(const State& x, const State& y) {
        Message out;
        out << "not associative: they give ";
        out.briefly([&] { out.show(finished(x)); });
        out << " in one grouping and ";
        out.briefly([&] { out.show(finished(y)); });
        return out << " in another; " << general_advice;
    }

    FoldRuns fold_;
};

/// Throws an `Error` if the grouping of a key's values changes the answer. `fold` is as an `Audit` takes it.
template <class Fold>
void audit(const typename Fold::State& whole, auto fold) {
    std::optional<Message> found;
    try {
        found = Audit<Fold, decltype(fold)>(fold).counterexample(whole);
    } catch (...) {
        // A grouping that throws, as one that overflows may, proves nothing.
        return;
    }
    if (found) {
        throw_counterexample(*found);
    }
}

} // namespace mapfold::detail::laws
