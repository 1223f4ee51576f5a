// The search for a counterexample while compiling.
#pragma once

#include <mapfold/laws/counterexample.hpp>
#include <mapfold/laws/samples.hpp>

namespace mapfold::detail::laws {

/// `compute(arguments...)` if that is a constant expression, and else an empty result.
template <auto compute, auto... arguments, auto result = compute(arguments...)>
constexpr auto attempt(int /*preferred*/) {
    return result;
}
template <auto compute, auto... arguments>
constexpr auto attempt(long /*fallback*/) {
    return decltype(compute(arguments...)){};
}

struct Finding {
    Equation broken;
    std::size_t row = 0;
    std::size_t rows_evaluated = 0;

    friend constexpr Finding operator+(const Finding& earlier, const Finding& later) {
        Finding sum = supersedes(later.broken.law, earlier.broken.law) ? later : earlier;
        sum.rows_evaluated = earlier.rows_evaluated + later.rows_evaluated;
        return sum;
    }
};

template <auto f>
inline constexpr bool has_own_samples =
    !std::same_as<decltype(wrapping_t<decltype(f)>::samples), const GeneralSamples>;

template <auto f, class V>
struct RowsFor : GeneralRows<V> {};
template <auto f, class V>
    requires has_own_samples<f>
struct RowsFor<f, V> : PickedRows<V, wrapping_t<decltype(f)>::samples> {};

template <auto f, class V>
struct Search {
    using Rows = RowsFor<f, V>;
    using Check = Equations<f, V>;

    /// Whether this compiler can make the samples.
    static constexpr bool has_samples() { return attempt<value_effort>(0) != 0; }

    /// A row that overflows, divides by zero or throws is not a constant expression, and is passed over.
    /// Rows are tried in batches, which is cheaper, and one by one only in a batch that failed.
    template <std::size_t First = 0>
    static constexpr Finding run() {
        constexpr std::size_t left = affordable_rows() - First;
        constexpr std::size_t size = left < batch_size ? left : batch_size;
        constexpr Finding found = run_batch<First>(std::make_index_sequence<size>{});
        if constexpr (found.broken.law == Law::associativity || size == left) {
            return found;
        } else {
            return found + run<First + size>();
        }
    }

    static constexpr Message describe(const Finding& found) {
        Rows rows;
        return with_row(rows, found.row, [&found](std::span<const V> values) {
            return Counterexample<f, V>::describe(found.broken, values);
        });
    }

private:
    static constexpr std::size_t batch_size = 8;
    static constexpr std::size_t budget = 640;

    static constexpr std::size_t row_count() { return Rows().size(); }
    static constexpr std::size_t value_effort() { return effort(Rows()(0, 0)); }
    static constexpr std::size_t state_effort() { return effort(Check::Combiner::lift(Rows()(0, 0))); }

    static constexpr std::size_t affordable_rows() {
        const std::size_t value = attempt<value_effort>(0);
        const std::size_t state = attempt<state_effort>(0);
        const std::size_t affordable = value == 0 ? 0 : 2 + budget / (state > value ? state : value);
        const std::size_t rows = attempt<row_count>(0);
        return rows < affordable ? rows : affordable;
    }

    template <std::size_t First, std::size_t... I>
    static constexpr Finding run_batch(std::index_sequence<I...> /*offsets*/) {
        constexpr Finding found = attempt<scan, First, First + sizeof...(I)>(0);
        if constexpr (found.rows_evaluated != 0) {
            return found;
        } else {
            return (Finding{} + ... + attempt<scan, First + I, First + I + 1>(0));
        }
    }

    static constexpr Finding scan(std::size_t first, std::size_t last) {
        Rows rows;
        Finding found;
        for (std::size_t row = first; row < last && found.broken.law != Law::associativity; ++row) {
            const auto examine = [](std::span<const V> values) {
                return Check::broken_on(values, Tolerance::samples);
            };
            found = found + Finding{with_row(rows, row, examine), row, 1};
        }
        return found;
    }

    static constexpr auto with_row(Rows& rows, std::size_t row, auto use) {
        const auto fill = [&]<std::size_t... Place>(std::index_sequence<Place...>) {
            // Moved in, since g++ 12 cannot evaluate a std::string that is returned straight into an array.
            const V values[] = {static_cast<V&&>(rows(row, Place))...};
            return use(values);
        };
        return is_long(row) ? fill(std::make_index_sequence<long_row_size>{})
                            : fill(std::make_index_sequence<3>{});
    }
};

} // namespace mapfold::detail::laws
