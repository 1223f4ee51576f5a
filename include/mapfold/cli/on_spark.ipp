#pragma once

#include <mapfold/cli/arguments.hpp>
#include <mapfold/cli/on_spark.hpp>

// CMake makes this file from tools/spark, and installs it. A build without it compiles nothing of the
// cluster.
#if __has_include(<mapfold/cluster/driver_files.inc>)
#include <mapfold/cluster/submit.hpp>
#include <mapfold/cluster/task.hpp>
#include <mapfold/io/text_range.hpp>
#include <mapfold/record/option_name.hpp>

namespace mapfold::detail {

MAPFOLD_CORE RunStats submit(const Invocation& call, std::span<const std::size_t> list_of,
                             FunctionRef<void(JobLayout&)> lay_out, std::span<const std::string_view> routes,
                             std::string_view extension) {
    Submission submission{call.spark, call.spark_conf, call.options, call.arguments, call.quiet, list_of};
    for (const std::vector<std::string>& names : call.inputs) {
        submission.add_input(names);
    }
    JobLayout layout;
    lay_out(layout);
    return submission.run(layout, routes, extension);
}

MAPFOLD_CORE int serve_task(const Program& program) {
    has_command_line = true;
    std::optional<Task> task;
    try {
        std::vector<char*> argv = as_argv(task.emplace().arguments());
        Invocation call = ArgumentParser(program).parse(static_cast<int>(argv.size() - 1), argv.data());
        call.spark.clear();
        call.task = &*task;
        task->adapt(call.options);
        try {
            task->report(program.execute(call), call.options.rejects);
        } catch (const Miscut&) {
            task->report_miscut();
        } catch (...) {
            rethrow_at({});
        }
        return 0;
    } catch (const std::exception& error) {
        task ? task->fail(error.what()) : void(std::fprintf(stderr, "%s\n", error.what()));
        return 1;
    }
}

} // namespace mapfold::detail
#else
namespace mapfold::detail {

MAPFOLD_CORE RunStats submit(const Invocation& /*call*/, std::span<const std::size_t> /*list_of*/,
                             FunctionRef<void(JobLayout&)> /*lay_out*/,
                             std::span<const std::string_view> /*routes*/, std::string_view /*extension*/) {
    throw UsageError("this build has no Spark driver; build the job with the CMake target mapfold::mapfold, "
                     "or against an installed mapfold");
}

MAPFOLD_CORE int serve_task(const Program& /*program*/) { return 2; }

} // namespace mapfold::detail
#endif
