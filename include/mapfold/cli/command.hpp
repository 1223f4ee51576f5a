// The whole of a job's main but its types.
#pragma once

#include <mapfold/cli/arguments.hpp>
#include <mapfold/cli/progress_bar.hpp>
#include <mapfold/cli/signals.hpp>
#include <mapfold/cli/stats_json.hpp>
#include <mapfold/cli/summary.hpp>

namespace mapfold::detail {

/// Refuses a `--stats` or `--rejects` file that would destroy an input, or could not be written in the end.
[[gnu::cold]] inline void check_side_file(const Invocation& call, std::string_view flag,
                                          const std::string& path) {
    if (path.empty()) {
        return;
    }
    const FileStatus existing = status_behind(path);
    for (const auto& paths : call.inputs) {
        for (const std::string& input : paths) {
            if (S_ISREG(existing.st_mode) && is_same_file(existing, status_behind(input))) {
                throw UsageError(
                    joined({flag, " names an input, which it would destroy: ", printable_path(path)}));
            }
        }
    }
    const std::string folder = parent_of(path);
    const std::string_view output = without_final_slashes(call.options.output);
    if (folder == output) {
        throw UsageError(
            joined({flag, " names a file inside the output folder, which holds only the result"}));
    }
    // The run creates the folders above its output.
    const bool is_to_be_made = output.starts_with(path_in(folder, "")) && !exists(folder);
    errno = EISDIR;
    if (S_ISDIR(existing.st_mode)
        || (!is_to_be_made && ::access((existing.st_mode != 0 ? path : folder).c_str(), W_OK) != 0)) {
        fail_to("write", path);
    }
}

inline void print_result(std::string_view text) {
    File::duplicate(STDOUT_FILENO, std::string(standard_output)).write(text);
}

[[gnu::cold]] inline void execute_and_report(const Program& program, Invocation& call) {
    check_side_file(call, "--stats", call.stats);
    check_side_file(call, "--rejects", call.options.rejects);
    if (!call.options.tmp.empty() && call.spark.empty()) {
        // Better refused now than at the first spill.
        File::temporary(call.options.tmp);
    }
    const RunStats stats = [&] {
        ProgressBar bar;
        if (wants_progress_bar(call)) {
            call.options.progress = &bar.progress;
            bar.show();
        }
        return program.execute(call);
    }();
    if (!call.quiet) {
        const std::string& folder = call.options.output;
        tell(folder.empty() ? Summary(stats).notes() : Summary(stats).full(folder, call.options.reducers));
    }
    if (!call.stats.empty()) {
        File file = File::create(call.stats);
        file.write(StatsJson(stats).text());
        file.close();
    }
}

/// Does what the command line asks of `program`, and returns the exit status.
[[gnu::cold]] inline int run_command(const Program& program, int argc, char** argv) {
    const SignalHandlers handlers;
    const std::string name = printable(argc > 0 ? name_of(argv[0]) : "job");
    // It allocates nothing, since memory may be what ran out.
    const auto fail = [&name](const char* message) {
        std::fprintf(stderr, "%s: %s\n", name.c_str(), message);
        return 1;
    };
    try {
        Invocation call = ArgumentParser(program).parse(argc, argv);
        if (call.help) {
            print_result(help_text(program, name));
        } else if (call.explain) {
            print_result(program.explain());
        } else {
            execute_and_report(program, call);
        }
        return 0;
    } catch (const ClosedPipe&) {
        return 0;
    } catch (const UsageError& error) {
        fail(error.what());
        std::fprintf(stderr, "Try %s --help.\n", name.c_str());
        return 2;
    } catch (const std::bad_alloc&) {
        return fail("out of memory; with a lower --memory the job spills to disk sooner");
    } catch (const std::exception& error) {
        return fail(error.what());
    } catch (...) {
        return fail("the job threw something that is not a std::exception");
    }
}

} // namespace mapfold::detail
