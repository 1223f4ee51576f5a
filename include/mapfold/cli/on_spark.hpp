// The two further things that a job's program can be: the submitter of a Spark job, and one of its tasks.
#pragma once

#include <mapfold/cli/program.hpp>
#include <mapfold/cluster/layout.hpp>
#include <mapfold/linkage.hpp>
#include <mapfold/record/function_ref.hpp>

#include <span>

namespace mapfold::detail {

/// Runs the job on Spark. Its input number `i` reads `call.inputs[list_of[i]]`.
RunStats submit(const Invocation& call, std::span<const std::size_t> list_of,
                FunctionRef<void(JobLayout&)> lay_out, std::span<const std::string_view> routes,
                std::string_view extension);

/// A task's only argument. The job's own arguments come on standard input, where no locale can change them.
inline constexpr std::string_view task_flag = "--spark-task";

/// Does the task that Spark has started this program for, and returns the exit status.
int serve_task(const Program& program);

} // namespace mapfold::detail
