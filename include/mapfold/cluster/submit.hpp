// The job's program as the user started it: it hands the job to tools/spark/Driver.java, and sums it up.
#pragma once

#include <mapfold/cluster/assignment.hpp>
#include <mapfold/cluster/report.hpp>
#include <mapfold/cluster/spark.hpp>
#include <mapfold/io/compress.hpp>
#include <mapfold/io/part_list.hpp>

namespace mapfold::detail {

/// One run on a cluster.
struct Submission {
    const std::string& master;
    /// Each is KEY=VALUE.
    const std::vector<std::string>& settings;
    const Options& options;
    /// The whole command line, which each task parses again.
    const std::vector<std::string>& arguments;
    bool quiet;
    /// The job's input number `i` reads the list number `list_of[i]`.
    std::span<const std::size_t> list_of;

    /// Adds the next list of inputs. Local names are listed here, by the rules of a local run.
    void add_input(const std::vector<std::string>& names) {
        FieldWriter files;
        for (const std::string& name : names) {
            const std::string path = local_path(name);
            if (is_uri(path)) {
                files.text(name).text(name).number(0).text("");
                continue;
            }
            const FileList listed = list_inputs({path});
            hidden += listed.hidden;
            for (const ListedFile& file : listed) {
                if (file.is_stream || file.path == "-") {
                    throw_as<UsageError>(
                        {"--spark needs files that every worker can read, not ", file.name()});
                }
                files.text(name.substr(0, name.size() - path.size()) + file.path).text(absolute(file.path));
                files.number(file.size).text(fields_of(file).view());
            }
        }
        inputs.text(files.view());
    }

    [[nodiscard]] RunStats run(const JobLayout& layout, std::span<const std::string_view> routes,
                               std::string_view extension) const {
        const auto start = std::chrono::steady_clock::now();
        if (options.verify) {
            throw UsageError(
                "--verify does not work with --spark; verify a part of the input on one machine");
        }
        // What every task would refuse is refused before Spark starts.
        compressor_for(options.compression);
        for (const std::string_view route : routes) {
            require_plain_name(route);
        }
        const Spark spark;
        const std::vector<std::string> command = submit_command(spark);

        // Spark's scripts may print anything, so the answers have a pipe of their own.
        const std::string answers_path = spark.file("answers");
        int ends[2];
        if (::mkfifo(answers_path.c_str(), 0600) != 0 || ::pipe(ends) != 0) {
            fail_to("create", answers_path);
        }
        ::fcntl(ends[1], F_SETFD, FD_CLOEXEC);
        std::optional<Child> driver;
        // Destroyed before the driver is waited for, which gives up when its input ends.
        const File requests(ends[1], "to the Spark driver");
        const File answers = File::open(answers_path, O_RDONLY | O_NONBLOCK);
        {
            // The driver inherits a writing end, so the answers end when it does, and no sooner.
            const File inherited(::open(answers_path.c_str(), O_WRONLY), answers_path);
            driver.emplace(command, File(ends[0], "").descriptor(), STDERR_FILENO);
        }
        send_request(requests, answers_path, layout, extension);
        RunStats stats = add_up(answers, routes);
        // Nothing is published until the totals are known to be good.
        FieldWriter().send(requests, Tag::end);
        next_answer(answers);
        stats.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        return stats;
    }

    FieldWriter inputs{};
    /// How many local files were left out for their names.
    std::uint64_t hidden = 0;

private:
    /// A hundred times Java's own thresholds for its optimising compiler, which would otherwise take a third
    /// of the processor's time while Spark starts. It still reaches the loops that every byte goes through.
    static constexpr std::string_view java_options =
        "-XX:Tier4InvocationThreshold=500000 -XX:Tier4MinInvocationThreshold=60000 "
        "-XX:Tier4CompileThreshold=1500000 -XX:Tier4BackEdgeThreshold=4000000 ";

    static std::string absolute(const std::string& path) {
        return path.starts_with('/') || is_uri(path) ? path : path_in(real_path("."), path);
    }

    [[nodiscard]] std::vector<std::string> submit_command(const Spark& spark) const {
        // Java takes the encoding of file names from the locale.
        ::setenv("LC_ALL", "C.UTF-8", 1);
        ::setenv("MAPFOLD_LOG", quiet ? "off" : "warn", 1);
        ::setenv("LOG4J_CONFIGURATION_FILE", spark.file("log4j2.properties").c_str(), 0);
        // The user's own options come later, and so prevail.
        ::setenv("SPARK_SUBMIT_OPTS", concat({java_options, environment("SPARK_SUBMIT_OPTS")}).c_str(), 1);
        std::vector<std::string> command;
        Spark::add_words(command,
                         {spark.program("spark-submit"), "--master", master, "--deploy-mode", "client",
                          "--class", "mapfold.Driver", "--conf",
                          concat({"spark.app.name=", name_of(arguments[0])}), "--conf",
                          "spark.executorEnv.LC_ALL=C.UTF-8"});
        for (const std::string& setting : settings) {
            Spark::add_words(command, {"--conf", setting});
        }
        Spark::add_words(command, {spark.driver_jar()});
        return command;
    }

    static FieldWriter rounds_of(const JobLayout& layout) {
        FieldWriter rounds;
        for (const JobLayout::Round& round : layout.rounds) {
            FieldWriter phases;
            for (const JobLayout::Phase& phase : round.phases) {
                phases.number(phase.number).number(phase.maps).number(phase.source);
                phases.number(phase.guesses_cuts).numbers(phase.tables);
            }
            rounds.number(static_cast<std::uint64_t>(round.sharing)).text(phases.view());
        }
        return rounds;
    }

    void send_request(const File& requests, std::string_view answers_path, const JobLayout& layout,
                      std::string_view extension) const {
        const std::string& name = arguments[0];
        std::string program = real_path(own_program);
        if (program.empty()) {
            program = real_path(name.find('/') != std::string::npos ? name : find_on_path(name));
        }
        const mode_t mask = ::umask(0077);
        ::umask(mask);
        FieldWriter request;
        request.text(answers_path).text(program).texts(own_libraries()).text(java_options);
        request.text(FieldWriter().number(mask).texts(arguments).view());
        request.text(options.output)
            .text(absolute(local_path(options.output)))
            .number(options.overwrite)
            .text(extension);
        request.number(mask)
            .number(std::max<std::size_t>(options.reducers, layout.ends_in_limit))
            .number(options.split_size != 0 ? options.split_size : 128 * mebibyte);
        request.number(options.encoding.empty());
        request.text(inputs.view()).numbers(list_of).text(rounds_of(layout).view());
        try {
            request.send(requests, Tag::request);
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): the driver has gone, which its answers show
        }
    }

    static Frame next_answer(const File& answers) {
        Frame frame;
        if (!frame.read(answers)) {
            throw Error(
                "spark-submit ended before the job did; see its messages above, and check the master's "
                "address, and that JAVA_HOME names Java 17 or later");
        }
        if (frame.tag == Tag::failure) {
            throw Error(std::string(frame.fields().text()));
        }
        return frame;
    }

    [[nodiscard]] RunStats add_up(const File& answers, std::span<const std::string_view> routes) const {
        const Frame first = next_answer(answers);
        FieldReader counts = first.fields();
        Totals totals;
        RunStats& stats = totals.stats;
        stats.threads = counts.number();
        if (const std::uint64_t all = hidden + counts.number(); all != 0) {
            add_count(stats.passed_over, "hidden files", all);
        }
        for (std::uint64_t left = counts.number(); left > 0; --left) {
            totals.add(next_answer(answers).fields());
        }
        totals.finish(routes);
        if (stats.records_skipped > options.skip_bad) {
            throw_as<Error>({"the input has ", std::to_string(stats.records_skipped),
                             " bad records, more than the ", std::to_string(options.skip_bad),
                             " of --skip-bad"});
        }
        if (!options.rejects.empty()) {
            make_folders(parent_of(options.rejects));
            File file = File::create(options.rejects);
            file.write(totals.rejects);
            file.close();
        }
        return std::move(stats);
    }
};

} // namespace mapfold::detail
