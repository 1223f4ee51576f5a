// A job's rounds and phases, from which the Spark driver makes its stages.
#pragma once

#include <mapfold/formats/csv/source.hpp>
#include <mapfold/linkage.hpp>
#include <mapfold/partitioners/total_order.hpp>
#include <mapfold/plan/round.hpp>

namespace mapfold::detail {

/// How a round's keys are shared among its reduce tasks.
enum class Sharing : std::uint8_t {
    /// One part has them all.
    whole,
    by_partitioner,
    /// Each part has a range of keys, so the parts in turn yield the pairs in the order that one machine
    /// does.
    by_range,
};

/// Lists the phases as the `Scheduler` starts them, and the rounds as it finishes filling them.
class JobLayout {
public:
    struct Phase {
        std::size_t number;
        bool maps;
        /// The input to map, or else the round to reduce.
        std::size_t source;
        /// A line end may be inside quotes, which cannot always be told from the middle of a file.
        bool guesses_cuts;
        /// The rounds that it looks its keys up in.
        std::vector<std::size_t> tables;
    };

    struct Round {
        Sharing sharing;
        std::vector<Phase> phases;
    };

    std::vector<Round> rounds;
    /// The last round is needed even with `-r 0`.
    bool ends_in_limit = false;

    template <RoundStream R>
    void add(const R& last) {
        constexpr bool is_total = std::same_as<typename R::Traits::Partitioner, TotalOrderPartitioner>;
        ends_in_limit = LimitedRound<R>;
        add_round(last.upstream, is_total ? Sharing::by_range : Sharing::by_partitioner);
    }

    template <class Input>
    void read(const Input& input, auto /*make_sink*/) {
        add_phase(true, Input::index, is_instance<std::remove_cvref_t<decltype(*input.source)>, Csv>);
    }

    void reduce(const auto& round, auto /*make_sink*/) {
        add_phase(false, add_round(round.upstream, Sharing::by_range), false);
    }

    bool table(const auto& side) {
        const std::size_t round = add_round(side, Sharing::whole);
        open_.back().tables.push_back(round);
        return true;
    }

    template <class... Parts>
    void passed(const LookedUp<Parts...>& /*join*/) {
        open_.back().tables.pop_back();
    }

private:
    /// A round whose upstream is being walked.
    struct Filling {
        std::vector<Phase> phases;
        std::vector<std::size_t> tables;
    };

    std::size_t add_round(const auto& upstream, Sharing sharing) {
        begin_round();
        walk(*this, upstream, no_sink);
        return end_round(sharing);
    }

    MAPFOLD_OPTIONAL void begin_round();
    MAPFOLD_OPTIONAL void add_phase(bool maps, std::size_t source, bool guesses_cuts);
    MAPFOLD_OPTIONAL std::size_t end_round(Sharing sharing);

    std::vector<Filling> open_;
    std::size_t phase_count_ = 0;
};

} // namespace mapfold::detail
