// One whole run, from opening the output to committing it.
#pragma once

#include <mapfold/engine/choose_format.hpp>
#include <mapfold/engine/verify.hpp>

namespace mapfold::detail {

/// What is known of an input before it is read.
struct InputFacts {
    /// Null for a range.
    const FileList* files = nullptr;
    std::optional<std::uint64_t> elements{};
    bool is_single_pass = false;
};

inline InputFacts facts_of(const FileList& files) { return {&files}; }

template <class Range>
InputFacts facts_of(Range* range) {
    InputFacts facts{.is_single_pass = !std::forward_iterator<decltype(std::begin(*range))>};
    if constexpr (requires { std::size(*range); }) {
        facts.elements = static_cast<std::uint64_t>(std::size(*range));
    }
    return facts;
}

/// A job and its inputs, without their types.
struct AnyRun {
    std::span<const std::string_view> routes;
    std::span<const std::string_view> folder_names;
    ListParts list_parts;
    std::span<const InputFacts> inputs;
    const AnyFormat& stored_format;
    const VerifyCalls& verify;
    FunctionRef<void(RunState&, Rejects&, const AnyFormat&, JobOutput&)> run_phases;
};

/// Refuses options that do not suit the job. Only `run` needs it: `run_main` checks them as it parses them.
MAPFOLD_OPTIONAL void check_run(const Options& options, bool map_only, bool routed,
                                std::span<const InputFacts> inputs);

RunStats run_any(const AnyRun& job, const Options& options, const AnyFormat& format, Destination* given,
                 Peers* peers);

/// `Stream` is a job's plan, and `Inputs` is as the `Scheduler` takes it.
template <class Stream, bool MapOnly, class Inputs>
class Runner {
public:
    Runner(const Stream& stream, const Inputs& inputs, const Options& options)
        : stream_(stream), inputs_(inputs), options_(options) {}

    static constexpr bool is_routed = RoutedStream<Stream> || FolderedStream<Stream>;

    void check() const { check_run(options_, MapOnly, is_routed, facts()); }

    /// Writes to `given`, or else to the place that the options name. `format` is a `format_t<Stream>`.
    RunStats run(const AnyFormat& format, Destination* given, Peers* peers = nullptr) const {
        using K = key_t<Stream>;
        using V = value_t<Stream>;
        const auto phases = [this](RunState& run, Rejects& rejects, const AnyFormat& any, JobOutput& output) {
            run_phases(run, rejects, static_cast<const format_t<Stream>&>(any), output);
        };
        ListParts list_parts = nullptr;
        if constexpr (FolderedStream<Stream>) {
            list_parts = list_keyed_parts;
        }
        return run_any({routes(), folder_names<Stream>, list_parts, facts(), StoredFormat<K, V>(),
                        verify_calls<K, V>, phases},
                       options_, format, given, peers);
    }

    static std::span<const std::string_view> routes() {
        if constexpr (RoutedStream<Stream>) {
            return Stream::names;
        } else {
            return {};
        }
    }

private:
    auto facts() const {
        return boost::hana::unpack(inputs_,
                                   [](const auto&... each) { return std::array{facts_of(each)...}; });
    }

    void run_phases(RunState& run, Rejects& rejects, const format_t<Stream>& format,
                    JobOutput& job_output) const {
        Scheduler<Inputs> scheduler(run, rejects, inputs_);
        constexpr bool is_limited = LimitedRound<std::remove_cvref_t<decltype(unrouted(stream_))>>;
        if (run.options.reducers != 0 || is_limited) {
            write_reduced(run, scheduler, stream_, format, job_output);
        } else if constexpr (MapOnly && !is_limited) {
            write_mapped(scheduler, stream_, format, job_output);
        }
    }

    const Stream& stream_;
    const Inputs& inputs_;
    const Options& options_;
};

} // namespace mapfold::detail
