// The trial of a combiner on a job's real values.
#pragma once

#include <mapfold/laws/counterexample.hpp>
#include <mapfold/laws/rounding_modes.hpp>
#include <mapfold/text/printable.hpp>

namespace mapfold::detail {
namespace laws {

/// How many values a trial takes.
inline constexpr std::size_t most_tried = 32;

[[noreturn]] inline void throw_counterexample(const Message& message) {
    throw_as<Error>({"the combiner is unlawful on this job's values: ",
                     printable(message.view(), message.view().size())});
}

/// A row holds each value at most once, and in input order, so the combiner meets them as a run could.
template <auto f, class V>
class Trial {
public:
    void run(std::span<const V> values) {
        const std::size_t count = values.size();
        std::size_t rows = count < 3 ? 0 : affordable_rows(values[0]);
        // Neighbours first, then values ever further apart.
        for (std::size_t reach = 2; reach < count; ++reach) {
            for (std::size_t i = 0; i + reach < count && rows > 0; ++i, --rows) {
                const V row[] = {values[i], values[i + (reach + i % 2) / 2], values[i + reach]};
                examine(row);
            }
        }
        examine(values);
        if (count == 2) {
            examine(values.last(1));
        }
        if (broken_ != Law::none) {
            throw_counterexample(message_);
        }
    }

private:
    // A row that throws proves nothing. If the run meets the same exception, it reports it with its record.
    static std::size_t affordable_rows(const V& value) try {
        return 3 + 1024 / effort(Steps<f, V>::lift(value));
    } catch (...) {
        return 3;
    }

    void examine(std::span<const V> row) try {
        const Equation found = Equations<f, V>::broken_on(row, Tolerance::real_values);
        if (supersedes(found.law, broken_)
            && !rounding_explains([&] { return Equations<f, V>::sides(found, row); })) {
            message_ = Counterexample<f, V>::describe(found, row);
            broken_ = found.law;
        }
    } catch (...) {
        return;
    }

    Law broken_ = Law::none;
    Message message_;
};

} // namespace laws

/// Throws an `Error` with a counterexample if `f` breaks a law on `values`, which are one key's, in input
/// order.
template <auto f, class V>
void try_on_values([[maybe_unused]] std::span<const V> values) {
    if constexpr (needs_trial<f>) {
        if (!values.empty()) {
            laws::Trial<f, V>().run(values);
        }
    }
}

} // namespace mapfold::detail
