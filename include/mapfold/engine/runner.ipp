#pragma once

#include <mapfold/engine/check_options.hpp>
#include <mapfold/engine/recording.hpp>
#include <mapfold/engine/runner.hpp>
#include <mapfold/engine/side_files.hpp>
#include <mapfold/io/folder.hpp>
#include <mapfold/io/part_list.hpp>

#include <chrono>

namespace mapfold::detail {

/// Runs a job once or, for `verify`, twice.
class RunDriver {
public:
    RunDriver(const AnyRun& job, const Options& options, Peers* peers)
        : job_(job), options_(options), peers_(peers), output_(settings_for(job, options)) {
        for (const InputFacts& input : job.inputs) {
            input.files != nullptr ? add_files(*input.files) : add_range(input);
        }
        if (peers != nullptr) {
            peers->adapt(output_);
            expected_bytes_ = 256 * mebibyte;
        }
    }

    /// Writes to `given`, or else to the place that the options name.
    RunStats run_and_commit(const AnyFormat& format, Destination* given) const {
        const auto start = std::chrono::steady_clock::now();
        const auto parts = output_.list_parts != nullptr ? output_.list_parts(output_, format)
                                                         : std::make_unique<PartList>(output_, format);
        std::unique_ptr<Destination> opened =
            given != nullptr ? nullptr : open_output(output_, *parts, format);
        Destination& destination = given != nullptr ? *given : *opened;
        RunStats stats = options_.verify ? run_twice(format, *parts, destination)
                                         : run_once(format, *parts, destination, options_, false);
        destination.commit();
        opened.reset();

        for (std::size_t part = 0; part < stats.parts.size(); ++part) {
            stats.parts[part].name = parts->name(part);
            if (format.batch_bytes != 0) {
                stats.parts[part].bytes -= stats.parts[part].records_out * sizeof(WrittenRecords::Prefix);
            }
        }
        parts->arrange(stats.parts);
        stats.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        return stats;
    }

private:
    static OutputSettings settings_for(const AnyRun& job, const Options& options) {
        const Budget budget = RunState::budget_for(options);
        return {.folder = options.output,
                .parts = std::max<std::size_t>(options.reducers, 1),
                .routes = {job.routes.begin(), job.routes.end()},
                .folder_names = {job.folder_names.begin(), job.folder_names.end()},
                .list_parts = job.list_parts,
                .map_only = options.reducers == 0,
                .overwrite = options.overwrite,
                .compression = options.compression,
                .tmp = options.tmp.empty() ? default_tmp(options.output) : options.tmp,
                .memory = budget.memory,
                .threads = budget.threads};
    }

    RunStats run_twice(const AnyFormat& format, PartList& parts, Destination& destination) const {
        Recording first(output_.tmp);
        Recording second(output_.tmp);
        RunStats stats = run_once(job_.stored_format, parts, first, options_, false);
        first.commit();
        run_once(job_.stored_format, parts, second, for_second_run(options_), true);
        second.commit();
        compare(first, second);
        play_back(first, format, destination, stats);
        return stats;
    }

    void add_files(const FileList& files) {
        const std::string replaced = options_.overwrite ? real_path(options_.output) : "";
        for (const ListedFile& file : files) {
            if (file.is_stream && options_.verify) {
                throw_as<UsageError>({option_name("verify"), " reads the input twice, which ", file.name(),
                                      " does not allow"});
            }
            // Too many ranges cost little, and too few cost a second pass; so a guess errs on the large side.
            const bool may_be_larger = file.is_stream || without_compression_ending(file.path) != file.path;
            expected_bytes_ += may_be_larger ? 1024 * mebibyte : file.size;
            if (!replaced.empty() && output_.inputs.empty() && lies_in(file.path, replaced)) {
                output_.inputs.push_back(std::string(file.path));
            }
        }
        if (options_.progress != nullptr) {
            options_.progress->bytes_total += files.bytes();
        }
    }

    void add_range(const InputFacts& range) {
        expected_bytes_ += range.elements ? *range.elements * 24 : 1024 * mebibyte;
        if (options_.verify && range.is_single_pass) {
            throw_as<UsageError>(
                {option_name("verify"), " reads the input twice, which a single-pass range does not allow"});
        }
    }

    RunStats run_once(const AnyFormat& format, PartList& parts, Destination& destination,
                      const Options& options, bool held_back) const {
        RunState run(options, expected_bytes_);
        run.peers = peers_;
        run.holds_combiners_back = held_back;
        for (const InputFacts& input : job_.inputs) {
            if (input.files != nullptr) {
                expect_files(run, *input.files);
            }
        }
        Rejects rejects(run);
        JobOutput job_output(run, parts, destination);
        job_.run_phases(run, rejects, format, job_output);
        job_output.finish();
        rejects.finish();
        return run.finish();
    }

    /// Options that cut the input elsewhere, and leave the first run's side files alone.
    static Options for_second_run(Options options) {
        constexpr std::size_t odd_size = 61'441;
        options.split_size =
            options.split_size == 0 ? odd_size : options.split_size + options.split_size / 2 + 1;
        options.rejects.clear();
        options.progress = nullptr;
        return options;
    }

    void compare(Recording& first, Recording& second) const {
        for (;;) {
            Decoder* const a = first.next();
            Decoder* const b = second.next();
            if (a == nullptr && b == nullptr) {
                return;
            }
            const char* const starts[]{a != nullptr ? a->at : nullptr, b != nullptr ? b->at : nullptr};
            if (a == nullptr || b == nullptr || !job_.verify.agree(*a, *b)) {
                throw_as<Error>(
                    {option_name("verify"), ": one run gives ", show(a, starts[0]),
                     ", but another, with other splits and the combiner held back, gives ",
                     show(b, starts[1]),
                     "; the mapper or reducer is not pure, or the combiner is wrong on this data"});
            }
        }
    }

    std::string show(Decoder* in, const char* record) const {
        if (in == nullptr) {
            return "no more records";
        }
        in->at = record;
        return job_.verify.show(*in);
    }

    void play_back(Recording& recording, const AnyFormat& format, Destination& destination,
                   RunStats& stats) const {
        for (PartStats& part : stats.parts) {
            part.bytes = 0;
        }
        Buffer line;
        recording.rewind();
        while (Decoder* const record = recording.next()) {
            line.clear();
            job_.verify.write(*record, format, line);
            destination.append(recording.part(), line.view(), 1);
            stats.parts[recording.part()].bytes += line.size();
        }
    }

    const AnyRun& job_;
    const Options& options_;
    Peers* peers_;
    OutputSettings output_;
    std::uint64_t expected_bytes_ = 0;
};

MAPFOLD_OPTIONAL void check_run(const Options& options, bool map_only, bool routed,
                                std::span<const InputFacts> inputs) {
    check_options(options, map_only, routed, false);
    if (!options.rejects.empty()) {
        check_side_file(options, option_name("rejects"), options.rejects, [&](const FileStatus& file) {
            return std::any_of(inputs.begin(), inputs.end(), [&](const InputFacts& input) {
                return input.files != nullptr && is_among(*input.files, file);
            });
        });
    }
}

MAPFOLD_CORE RunStats run_any(const AnyRun& job, const Options& options, const AnyFormat& format,
                              Destination* given, Peers* peers) {
    return RunDriver(job, options, peers).run_and_commit(format, given);
}

} // namespace mapfold::detail
