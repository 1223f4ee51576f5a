// A broken equation in words, with what to write instead.
#pragma once

#include <mapfold/laws/equations.hpp>
#include <mapfold/laws/message.hpp>

namespace mapfold::detail::laws {

/// What to write in place of a combiner that is not associative, where its values suggest nothing better.
inline constexpr std::string_view general_advice =
    "write an aggregator, as combine<Mean> is, or use a plain reduce";

template <auto f, class V>
class Counterexample {
    using Check = Equations<f, V>;
    using Row = typename Check::Row;
    using State = typename Check::State;
    static constexpr Form form = Check::form;

public:
    /// "not associative: f(f(10, 20), 60) = 37.5 but f(10, f(20, 60)) = 25; for an average use combine<Mean>"
    static constexpr Message describe(const Equation& broken, Row row) {
        auto [left, right] = Check::sides(broken, row);
        const Row front = row.first(broken.cut);
        const Row back = row.subspan(broken.cut, broken.size - broken.cut);
        Message out;
        if (std::is_constant_evaluated() && broken.repeats) {
            out.briefly([&] { (out << "not associative: many copies of each of ").show_each(row); });
            write_result(out << " make ", left);
            write_result(out << " in one grouping but ", right);
            out << " in another; look for a count that wraps, or a limit on the state";
        } else if (broken.law == Law::associativity) {
            const std::string_view advice = advice_on_grouping(row, left);
            equate(out << "not associative: ", row, {}, left);
            equate(out << " but ", front, back, right);
            out << "; " << advice;
        } else if (broken.law == Law::commutativity) {
            equate(out << "not commutative: ", front, back, left);
            equate(out << " but ", back, front, right);
            out << "; drop its member commutative, or break any ties";
        } else {
            equate(out << "no identity: ", front, {}, left);
            out << ", but a combiner may run zero times, so it must return a lone value unchanged; "
                << "start from the first value";
        }
        return out;
    }

private:
    static constexpr std::string_view open = form == Form::list ? "f(["
        : form == Form::binary                                  ? "f("
                                                                : "merge(";
    static constexpr std::string_view close = form == Form::list ? "])" : ")";

    /// Writes that `front` merged with `back`, or alone if that is empty, makes `state`.
    static constexpr void equate(Message& out, Row front, Row back, State& state) {
        out.briefly([&] {
            const bool is_call = !back.empty() || front.size() == 1;
            write_total(out << (is_call ? open : ""), front);
            if (!back.empty()) {
                write_total(out << ", ", back);
            }
            out << (is_call ? close : "");
        });
        write_result(out << (form == Form::aggregator ? " finishes as " : " = "), state);
    }

    static constexpr void write_result(Message& out, State& state) {
        out.briefly([&] { out.show(Check::Combiner::finish(std::move(state))); });
    }

    static constexpr void write_total(Message& out, Row row) {
        if (row.size() == 1) {
            out.show(row[0]);
        } else if (form != Form::list && row.size() == 3) {
            write_total(out << open, row.first(2));
            (out << ", ").show(row[2]);
            out << close;
        } else {
            (out << open).show_each(row);
            out << close;
        }
    }

    static constexpr std::string_view advice_on_grouping([[maybe_unused]] Row row,
                                                         [[maybe_unused]] const State& whole) {
        if constexpr (Number<V> && std::same_as<State, V>) {
            bool below = false;
            bool above = false;
            bool positive = true; // With mixed signs, a sum too can lie among its terms.
            for (const V value : row) {
                below = below || value < whole;
                above = above || value > whole;
                positive = positive && value > V{};
            }
            if (below && above && positive) {
                return "for an average use combine<Mean>";
            }
            if (form == Form::list && whole == static_cast<V>(row.size())) {
                return "to count use combine<Count> or combine<CountDistinct>";
            }
        }
        return general_advice;
    }
};

} // namespace mapfold::detail::laws
