// The job's program as a task of a Spark stage: tools/spark/Task.java starts it, feeds it and drains it.
#pragma once

#include <mapfold/cluster/exchange.hpp>
#include <mapfold/cluster/report.hpp>
#include <mapfold/formats/csv/reader.hpp>
#include <mapfold/io/folder.hpp>

#include <mutex>

namespace mapfold::detail {

/// The pipes to the executor's Java.
struct Executor {
    File in = File::duplicate(STDIN_FILENO, "standard input");
    File out = File::duplicate(STDOUT_FILENO, "the pipe to Spark");
    /// Held from a request until its answer.
    mutable std::mutex turn{};
};

/// The task's file number `index`, on one of Hadoop's file systems.
class HadoopFile final : public InputFile {
public:
    HadoopFile(const ListedFile& listed, std::size_t index, const Executor& executor)
        : listed_(listed), index_(index), executor_(executor) {}

    [[nodiscard]] std::string_view path() const override { return listed_.path; }
    [[nodiscard]] std::uint64_t size() const override { return listed_.size; }

    void read(std::uint64_t offset, std::span<char> bytes) const override {
        require_within(*this, offset, bytes.size());
        if (bytes.empty()) {
            return;
        }
        const std::lock_guard lock(executor_.turn);
        FieldWriter().number(index_).number(offset).number(bytes.size()).send(executor_.out, Tag::read);
        if (executor_.in.read(bytes.data(), bytes.size()) != bytes.size()) {
            throw Error(std::string(executor_gone));
        }
    }

private:
    const ListedFile& listed_;
    std::size_t index_;
    const Executor& executor_;
};

class Task final : public Peers {
public:
    /// Takes over standard output, so that what the job prints cannot be taken for frames.
    Task() : assignment_(greet()) { ::umask(assignment_.umask); }

    [[nodiscard]] const std::vector<std::string>& arguments() const { return assignment_.arguments; }

    /// Changes what the command line asked of the whole job into what suits one task.
    void adapt(Options& options) const {
        // A task shares its machine with others, and cannot know how many.
        options.memory = options.memory != 0 ? options.memory : 512 * mebibyte * assignment_.threads;
        options.threads = assignment_.threads;
        options.split_size = 0;
        options.tmp = options.tmp.empty() ? assignment_.folder : options.tmp;
        options.rejects = options.rejects.empty() ? "" : path_in(assignment_.folder, "rejects");
        options.output =
            writes_in_place() ? assignment_.shared_folder : path_in(assignment_.folder, "output");
    }

    void adapt(OutputSettings& settings) override {
        exchange_.emplace(assignment_, settings.parts, executor_.in, executor_.out);
        settings.only_part = assignment_.index;
        settings.is_durable = writes_in_place();
    }

    [[nodiscard]] FileList files_of(std::size_t input) override {
        FileList files;
        for (std::size_t i = 0; input == assignment_.input && i < assignment_.files.size(); ++i) {
            ListedFile file = assignment_.files[i];
            file.framing = &framing_;
            if (file.location.empty()) {
                file.remote = std::make_shared<HadoopFile>(assignment_.files[i], i, executor_);
            } else if (!exists(file.location)) {
                throw_as<Error>({"a worker cannot find ", file.name(),
                                 "; every worker must see it at that path, or else use hdfs:// or the like"});
            }
            files.add(file);
        }
        return files;
    }

    void receive(Shuffle& shuffle) override { exchange_->receive(shuffle); }

    void send(KeyRanges& key_ranges, Workspace& workspace, PartChooser chooser) override {
        exchange_->send(key_ranges, workspace, chooser);
    }

    void report(RunStats stats, const std::string& rejects_path) const {
        if (assignment_.target != Assignment::none) {
            stats.parts.clear();
        }
        for (const PartStats& part : stats.parts) {
            FieldWriter().text(part.name).send(executor_.out, Tag::output);
        }
        for (HeavyKey& heavy : stats.heaviest) {
            heavy.part = assignment_.index;
        }
        std::string rejects;
        if (!rejects_path.empty()) {
            rejects.resize(static_cast<std::size_t>(status_of(rejects_path).st_size));
            File::open(rejects_path).read(rejects.data(), rejects.size());
        }
        send_report(executor_.out, decimal_marks(), stats, rejects);
    }

    void report_miscut() const { FieldWriter().send(executor_.out, Tag::miscut); }

    /// Says too whether the failure is about the input, which a wrong start would explain.
    void fail(std::string_view message) const {
        const bool is_about_input =
            !assignment_.files.empty() && message.starts_with(assignment_.files[0].name() + ':');
        FieldWriter().text(message).number(is_about_input).send(executor_.out, Tag::failure);
    }

private:
    [[nodiscard]] bool writes_in_place() const {
        return assignment_.target == Assignment::none && !assignment_.shared_folder.empty();
    }

    /// For each column of a CSV file that may have either. The driver checks that the file's splits agree.
    [[nodiscard]] std::string decimal_marks() const {
        std::string marks;
        if (framing_ && assignment_.files[0].guesses_cuts) {
            for (const MarksSeen& seen : static_cast<const CsvFraming&>(*framing_).file.marks) {
                marks += seen.mark();
            }
        }
        return marks;
    }

    [[nodiscard]] Assignment greet() const {
        ::dup2(STDERR_FILENO, STDOUT_FILENO);
        widen_pipe(executor_.in.descriptor());
        widen_pipe(executor_.out.descriptor());
        // It marks where the frames start, and tells that the program could start at all.
        executor_.out.write("\x01mapfold\n");
        return Assignment(Frame().expect(executor_.in));
    }

    Executor executor_;
    Assignment assignment_;
    std::optional<Exchange> exchange_;
    /// Set if the task reads a range of a text file.
    std::shared_ptr<const Framing> framing_;
};

} // namespace mapfold::detail
