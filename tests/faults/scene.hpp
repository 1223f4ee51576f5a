#pragma once

#include <support/process.hpp>

#include <doctest/doctest.h>

#include <linux/capability.h>
#include <sys/prctl.h>

namespace faults {

using Words = std::vector<std::string>;
using support::contains;
using support::list_folder;
using support::Outcome;
using support::Process;

#ifdef MAPFOLD_INSTRUMENTED
inline constexpr bool is_instrumented = true;
#else
inline constexpr bool is_instrumented = false;
#endif

/// `line(i)` for each `i` below `count`, each followed by a line break.
std::string lines_of(std::size_t count, auto line) {
    std::string text;
    text.reserve(count * (line(count / 2).size() + 1));
    for (std::size_t i = 0; i < count; ++i) {
        text.append(line(i)).push_back('\n');
    }
    return text;
}

/// A different nine-digit number for each `i`, in no order.
inline std::string scrambled(std::size_t i) {
    return std::to_string(100'000'000 + i * 282'475'249 % 899'999'963);
}

/// Lines of 100 bytes, each with a key of its own.
inline std::string distinct_lines(std::size_t count) {
    return lines_of(count, [](std::size_t i) { return scrambled(i) + ' ' + std::string(89, 'v'); });
}

/// Lowers one of this process's resource limits.
inline void limit(decltype(RLIMIT_AS) resource, rlim_t most) {
    const rlimit lowered{most, most};
    ::setrlimit(resource, &lowered);
}

/// Root would read a file whatever its mode.
inline void drop_privilege() {
    ::prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
    ::prctl(PR_CAPBSET_DROP, CAP_DAC_READ_SEARCH);
}

/// An input file, a folder for spills, and a folder that holds nothing but what a run leaves there.
struct Scene {
    support::TempFolder inputs;
    support::TempFolder tmp;
    support::TempFolder results;
    std::string in = inputs / "in";
    std::string out = results / "out";

    Scene() = default;
    explicit Scene(std::string_view text) { support::write_file(in, text); }

    /// Runs one of the jobs of faulty_job.cpp from `in` to `out`.
    [[nodiscard]] Words command(const char* job, const Words& options = {}) const {
        Words words{MAPFOLD_FAULTY_JOB, job, in, "-o", out, "--tmp", tmp.path()};
        words.insert(words.end(), options.begin(), options.end());
        return words;
    }
    [[nodiscard]] Words host_command() const { return {MAPFOLD_FAULTY_JOB, "host", out, in, tmp.path()}; }

    Outcome run(const char* job, const Words& options = {}) const {
        return support::run_program(command(job, options));
    }

    /// Runs a script among the inputs. In it, `job NAME ...` runs one of the jobs, and ends one that hangs.
    Outcome shell(const std::string& script, void (*prepare)() = [] {}) const {
        const std::string preamble = R"(cd "$1"; tmp=$2; job() { timeout 20 "$0" "$@" --tmp "$tmp"; }; )";
        return Process({"bash", "-c", preamble + script, MAPFOLD_FAULTY_JOB, inputs.path(), tmp.path()}, "",
                       prepare)
            .wait();
    }

    void check_nothing_left() const {
        CHECK(list_folder(results.path()).empty());
        CHECK(list_folder(tmp.path()).empty());
    }

    /// Status 1, one line that holds every one of `phrases`, and no files.
    void check_failed(const Outcome& outcome, const Words& phrases) const {
        CAPTURE(outcome.err);
        CHECK(outcome.status == 1);
        CHECK(std::count(outcome.err.begin(), outcome.err.end(), '\n') == 1);
        for (const std::string& phrase : phrases) {
            CHECK(contains(outcome.err, phrase));
        }
        check_nothing_left();
    }
};

} // namespace faults
