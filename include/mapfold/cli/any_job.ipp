#pragma once

#include <mapfold/cli/any_job.hpp>
#include <mapfold/cli/command.hpp>
#include <mapfold/cli/on_spark.hpp>

namespace mapfold::detail {

class JobProgram final : public Program {
public:
    JobProgram(const AnyJob& job, std::initializer_list<AnyParameter*> given) : job_(job) {
        job.explain(explanation_);
        parameters = given;
        map_only = job.map_only;
        routed = job.routed;
        name_inputs(explanation_.input_names);
    }

    [[nodiscard]] std::string explain() const override { return explanation_.text(); }

    [[nodiscard]] RunStats execute(const Invocation& call) const override {
        const auto format = job_.format(call.options);
        if (!call.spark.empty()) {
            const auto lay_out = [this](JobLayout& layout) { job_.lay_out(layout); };
            return submit(call, list_of_, lay_out, job_.routes, format->extension);
        }
        std::vector<FileList> lists(list_of_.size());
        for (std::size_t i = 0; i < lists.size(); ++i) {
            lists[i] = call.task != nullptr ? call.task->files_of(i) : list_inputs(call.inputs[list_of_[i]]);
        }
        return job_.run(lists.data(), call.options, *format, call.task);
    }

private:
    /// Inputs of one name read the same files. Among several, one without a name is called by its place: in1,
    /// in2.
    void name_inputs(const std::vector<std::string>& names) {
        list_of_ = std::vector<std::size_t>(names.size());
        for (std::size_t i = 0; i < names.size() && (names.size() > 1 || !names[0].empty()); ++i) {
            const std::string name = names[i].empty() ? concat({"in", std::to_string(i + 1)}) : names[i];
            while (list_of_[i] < input_names.size() && input_names[list_of_[i]] != name) {
                ++list_of_[i];
            }
            if (list_of_[i] == input_names.size()) {
                input_names.push_back(std::string(name));
            }
        }
    }

    const AnyJob& job_;
    Explanation explanation_;
    /// For each of the job's inputs, which of the command line's it reads.
    std::vector<std::size_t> list_of_;
};

MAPFOLD_CORE int run_job_main(const AnyJob& job, std::initializer_list<AnyParameter*> parameters, int argc,
                              char** argv) {
    return run_command(JobProgram(job, parameters), argc, argv);
}

} // namespace mapfold::detail
