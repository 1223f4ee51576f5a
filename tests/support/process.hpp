#pragma once

#include <support/files.hpp>

#include <csignal>

#include <sys/wait.h>

namespace support {

/// How a program ended, and what it wrote.
struct Outcome {
    /// Its exit status, or 128 plus the signal that ended it.
    int status = 0;
    std::string out;
    std::string err;
};

/// A running program. It is killed if nobody waits for it.
class Process {
public:
    /// `arguments[0]` is the program. `prepare` runs in the child just before it, to set limits or
    /// descriptors.
    Process(std::vector<std::string> arguments, std::string_view input, auto prepare) {
        using mapfold::detail::File;
        const File streams[]{File::open(streams_.write("in", input)), File::create(streams_ / "out"),
                             File::create(streams_ / "err")};
        std::vector<char*> argv;
        for (std::string& argument : arguments) {
            argv.push_back(argument.data());
        }
        argv.push_back(nullptr);
        id_ = ::fork();
        if (id_ < 0) {
            mapfold::detail::fail_to("start", arguments[0]);
        }
        if (id_ == 0) {
            for (int stream = 0; stream < 3; ++stream) {
                ::dup2(streams[stream].descriptor(), stream);
            }
            // A shell's background jobs inherit these as ignored.
            for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) {
                std::signal(signal, SIG_DFL);
            }
            prepare();
            ::execvp(argv[0], argv.data());
            ::_exit(127);
        }
    }
    explicit Process(std::vector<std::string> arguments, std::string_view input = "")
        : Process(std::move(arguments), input, [] {}) {}
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() {
        if (id_ > 0) {
            send(SIGKILL);
            ::waitpid(id_, nullptr, 0);
        }
    }

    [[nodiscard]] pid_t id() const { return id_; }
    void send(int signal) const {
        if (id_ > 0) {
            ::kill(id_, signal);
        }
    }

    /// What it has written to standard error so far.
    [[nodiscard]] std::string err() const { return read_file(streams_ / "err"); }

    /// Waits until `holds()` is true. False if the program ends first.
    [[nodiscard]] bool runs_until(auto holds) const {
        for (siginfo_t ended{}; !holds(); ::usleep(200)) {
            ::waitid(P_PID, static_cast<id_t>(id_), &ended, WEXITED | WNOHANG | WNOWAIT);
            if (ended.si_pid != 0) {
                return false;
            }
        }
        return true;
    }

    Outcome wait() {
        int status = 0;
        ::waitpid(std::exchange(id_, -1), &status, 0);
        return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
                read_file(streams_ / "out"), err()};
    }

private:
    TempFolder streams_;
    pid_t id_ = -1;
};

/// Runs a program to its end, with `input` as its standard input.
inline Outcome run_program(std::vector<std::string> arguments, std::string_view input = "") {
    return Process(std::move(arguments), input).wait();
}

} // namespace support
