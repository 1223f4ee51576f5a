// Walks a job's tree of streams, and runs a phase for each input and each round.
#pragma once

#include <mapfold/engine/combining.hpp>
#include <mapfold/engine/limit_writer.hpp>
#include <mapfold/engine/mapping.hpp>
#include <mapfold/engine/reducing.hpp>
#include <mapfold/engine/side_table.hpp>
#include <mapfold/plan/output.hpp>

namespace mapfold::detail {

/// The sink at the end of a chain of mappers: it writes each pair as a record of the round `R`.
template <RoundStream R>
struct RecordWriter {
    static constexpr bool takes_views = !R::Traits::partitions_records;

    ShuffleWriter* writer;
    const R* round;
    std::size_t parts;

    [[gnu::always_inline]] void operator()(Context& /*context*/, const auto& key, const auto& value) const {
        using Format = RecordCodec<typename R::Traits>;
        if constexpr (R::Traits::combines) {
            if (Combining<typename R::Traits>::add_at_once(*writer, key, value)) {
                return;
            }
        }
        std::size_t part = 0;
        if constexpr (R::Traits::partitions_records) {
            part = round->part_of(parts, key, value);
        }
        writer->commit(Format::write(writer->room(Format::bound(key, value)), key, value, part));
    }
};

/// `Inputs` is a Hana tuple with a list of files, or a pointer to a range, for each of the job's inputs.
template <class Inputs>
class Scheduler {
public:
    Scheduler(RunState& run, Rejects& rejects, const Inputs& inputs)
        : run_(run), rejects_(rejects), inputs_(inputs) {}

    /// Runs everything up to the reducer of `round`. Only a cluster uses `chooser`.
    template <RoundStream R>
    Shuffled shuffled(const R& round, PartChooser chooser = {}) {
        using S = typename R::Traits;
        ShuffleInput shuffle_input(run_, combining_of<S>());
        if constexpr (LimitedRound<R>) {
            LimitInput limited(run_, shuffle_input.shuffle(), round.partitioner->count());
            const bool is_ranked = run_.options.reducers != 0 || open_tables_ != 0;
            drive(round.upstream, limited,
                  [&](LimitWriter& writer) { return RankedWriter{&writer, is_ranked}; });
            limited.close();
        } else {
            drive(round.upstream, shuffle_input,
                  [&](ShuffleWriter& writer) { return RecordWriter<R>{&writer, &round, run_.parts()}; });
        }
        if constexpr (S::combines) {
            note_combiners(typename S::Combiners{});
        }
        return end_shuffle(run_, shuffle_input, chooser);
    }

    /// Sends the records of `stream` to `make_sink(target.open(worker))`, on each worker.
    template <class Target>
    void drive(const auto& stream, Target& target, auto make_sink) {
        Walker<Target> walker{*this, target};
        walk(walker, stream, make_sink);
    }

private:
    template <class Target>
    struct Walker {
        Scheduler& self;
        Target& target;

        template <class Input>
        void read(const Input& input, auto make_sink) {
            map_input(self.run_, self.rejects_, input, boost::hana::at_c<Input::index>(self.inputs_), target,
                      make_sink);
        }

        /// The next round gets these pairs in key order whatever the parts, so none is chosen.
        void reduce(const auto& round, auto make_sink) {
            reduce_ranges(self.run_, round, self.shuffled(round), target, make_sink, [](const auto&...) {});
        }

        template <class Side>
        SideTableOf<key_t<Side>, value_t<Side>> table(const Side& side) {
            ++self.open_tables_;
            const Shuffled key_ranges = self.shuffled(new_round(side));
            --self.open_tables_;
            return {self.run_, *key_ranges};
        }
    };

    template <auto... Fs>
    void note_combiners(CombineStage<Fs...> /*stage*/) {
        run_.stats.combined = true;
        if constexpr ((is_assumed<Fs> || ...)) {
            std::size_t place = 0;
            ((++place,
              is_assumed<Fs> ? run_.stats.assumed_lawful.push_back("combiner " + std::to_string(place))
                             : void()),
             ...);
        }
    }

    RunState& run_;
    Rejects& rejects_;
    const Inputs& inputs_;
    /// How many `in_memory` sides are being built.
    std::size_t open_tables_ = 0;
};

} // namespace mapfold::detail
