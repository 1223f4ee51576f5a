#pragma once

#include <mapfold/cli/any_job.hpp>
#include <mapfold/plan/plan.hpp>

namespace mapfold {
namespace detail {

MAPFOLD_BEGIN_COLD
template <class Stream, class J, class F>
class TypedJob final : public AnyJob {
public:
    TypedJob(const Stream& stream, const F& format) : stream_(stream), format_(format) {
        map_only = has_only_map<J>;
        routed = JobRunner::is_routed;
        routes = JobRunner::routes();
    }

    void explain(Explanation& explanation) const override { explanation.add(stream_); }
    void lay_out(JobLayout& layout) const override {
        if constexpr (may_use_cluster) {
            layout.add(unrouted(stream_));
        }
    }

    [[nodiscard]] std::unique_ptr<const AnyFormat> format(const Options& options) const override {
        return choose_format<Stream>(format_, options);
    }

    RunStats run(const FileList* lists, const Options& options, const AnyFormat& format,
                 Peers* task) const override {
        const auto inputs = lists_at(lists, Indices{});
        return JobRunner(stream_, inputs, options).run(format, nullptr, task);
    }

private:
    template <std::size_t... I>
    static auto lists_at(const FileList* lists, std::index_sequence<I...> /*inputs*/) {
        return boost::hana::basic_tuple<decltype(lists[I])...>(lists[I]...);
    }

    using Indices = std::make_index_sequence<input_count<J>>;
    using JobRunner = Runner<Stream, has_only_map<J>, decltype(lists_at(nullptr, Indices{}))>;

    const Stream& stream_;
    const F& format_;
};
MAPFOLD_END_COLD

} // namespace detail

/// The whole `main` of a job that writes an `OutputFormat` of its own.
template <detail::Part J, class F, class... Ts>
int run_main(const J& job, const F& format, int argc, char** argv, Parameter<Ts>&... parameters) {
    const auto stream = detail::plan<detail::ForAll<detail::FileInput>>(job);
    using Stream = std::remove_const_t<decltype(stream)>;
    if constexpr (detail::can_write<Stream, F>()) {
        return detail::run_job_main(detail::TypedJob<Stream, J, F>(stream, format), {&parameters...}, argc,
                                    argv);
    } else {
        return 1;
    }
}

/// The whole `main` of a job: runs it as the command line asks, and returns the exit status.
/// `-D NAME=VALUE` sets the `parameters` first.
template <detail::Part J, class... Ts>
int run_main(const J& job, int argc, char** argv, Parameter<Ts>&... parameters) {
    return mapfold::run_main(job, detail::BuiltInFormat(), argc, argv, parameters...);
}

} // namespace mapfold
