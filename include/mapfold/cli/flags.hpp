// Every option of the command line: its spelling, its help and its effect.
#pragma once

#include <mapfold/cli/program.hpp>
#include <mapfold/io/destination.hpp>

namespace mapfold::detail {

inline constexpr std::size_t least_memory = std::size_t{32} << 20;

/// The argument of one option. Each way to read it refuses a bad one with a `UsageError`.
struct FlagValue {
    std::string_view flag;
    std::string_view text;

    [[noreturn]] void refuse(std::string_view needs) const {
        throw_as<UsageError>({flag, " needs ", needs, ", not \"", printable(text), "\""});
    }

    // An empty one is most often a shell variable that was never set.
    [[nodiscard]] std::string_view word() const {
        if (text.empty()) {
            throw_as<UsageError>({flag, " needs a value that is not empty"});
        }
        return text;
    }

    [[nodiscard]] std::string_view assignment() const {
        if (text.starts_with('=') || text.find('=') == std::string_view::npos) {
            refuse("NAME=VALUE");
        }
        return text;
    }

    [[nodiscard]] std::uint64_t number(std::uint64_t least, std::uint64_t most) const {
        std::uint64_t count = 0;
        if (!after_digits(count).empty() || count < least || count > most) {
            refuse(concat({"a whole number from ", std::to_string(least), " to ", std::to_string(most)}));
        }
        return count;
    }

    /// Bytes, or a count of K, M, G or T, which are powers of 1024 and may be followed by B or iB.
    [[nodiscard]] std::uint64_t size() const {
        std::uint64_t count = 0;
        std::string_view unit = after_digits(count);
        std::size_t shift = 0;
        if (const std::size_t letter = std::string_view("KkMmGgTt").find(unit.empty() ? ' ' : unit.front());
            letter < 8) {
            shift = 10 * (letter / 2 + 1);
            unit.remove_prefix(unit.ends_with("iB") && unit.size() == 3 ? 2 : 1);
        }
        if (count == 0 || count << shift >> shift != count || !(unit.empty() || unit == "B" || unit == "b")) {
            refuse("a size such as 65536, 64M or 2G");
        }
        return count << shift;
    }

    /// The index of the name that was given.
    [[nodiscard]] int choice(std::initializer_list<std::string_view> names) const {
        std::string listed;
        int index = 0;
        for (const std::string_view name : names) {
            if (name == text) {
                return index;
            }
            listed.append(index++ == 0 ? "one of " : ", ").append(name);
        }
        refuse(listed);
    }

private:
    // Never empty unless a number was read.
    std::string_view after_digits(std::uint64_t& count) const {
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
        return error == std::errc{} ? text.substr(static_cast<std::size_t>(end - text.data())) : "?";
    }
};

struct Flag {
    const char* name;
    /// 0 if it has no short form.
    char letter;
    /// What `--help` calls its argument; empty if it takes none.
    std::string_view argument;
    std::string_view help;
    void (*apply)(Invocation& call, const FlagValue& value);
};

// clang-format off
inline constexpr Flag command_flags[]{
    {"output", 'o', "DIR", "write DIR/part-r-00000... and DIR/_SUCCESS, not standard output",
     [](Invocation& call, const FlagValue& value) { call.options.output = value.word(); }},
    {"reducers", 'r', "N", "parts (default 1); 0 writes a job with only a map in input order",
     [](Invocation& call, const FlagValue& value) { call.options.reducers = value.number(0, max_parts); }},
    {"overwrite", 0, "", "replace DIR if it holds nothing but a job's own files",
     [](Invocation& call, const FlagValue&) { call.options.overwrite = true; }},
    {"format", 0, "NAME", "tsv (the default), csv, excel, jsonl or parquet",
     [](Invocation& call, const FlagValue& value) {
         call.options.format = static_cast<Format>(value.choice({"tsv", "jsonl", "csv", "excel", "parquet"}));
     }},
    {"decimals", 0, "N", "round floating-point numbers to N decimals, ties upward",
     [](Invocation& call, const FlagValue& value) {
         call.options.decimals = static_cast<int>(value.number(0, 340));
     }},
    {"compress", 0, "gzip|zstd", "compress the output",
     [](Invocation& call, const FlagValue& value) {
         call.options.compression = static_cast<Compression>(value.choice({"none", "gzip", "zstd"}));
     }},
    {"encoding", 0, "NAME", "convert the input from this encoding to UTF-8",
     [](Invocation& call, const FlagValue& value) { call.options.encoding = value.word(); }},
    {"skip-bad", 0, "N", "pass over as many as N bad records",
     [](Invocation& call, const FlagValue& value) {
         call.options.skip_bad = value.number(0, ~std::uint64_t{0});
     }},
    {"rejects", 0, "FILE", "keep the records passed over, in input order",
     [](Invocation& call, const FlagValue& value) { call.options.rejects = value.word(); }},
    {"threads", 'j', "N", "most threads (default: the cores that this process may use)",
     [](Invocation& call, const FlagValue& value) { call.options.threads = value.number(1, 1 << 16); }},
    {"memory", 0, "SIZE", "spill past this: bytes, or 64M, 2G (default: a safe share)",
     [](Invocation& call, const FlagValue& value) {
         if ((call.options.memory = value.size()) < least_memory) {
             value.refuse("at least 32M");
         }
     }},
    {"tmp", 0, "DIR", "where to spill (default: beside the output, or /var/tmp)",
     [](Invocation& call, const FlagValue& value) { call.options.tmp = value.word(); }},
    {"split-size", 0, "SIZE", "how much input a thread takes at a time",
     [](Invocation& call, const FlagValue& value) { call.options.split_size = value.size(); }},
    {"spark", 0, "MASTER", "run on a Spark cluster; needs -o and -r",
     [](Invocation& call, const FlagValue& value) { call.spark = value.word(); }},
    {"spark-conf", 0, "KEY=VALUE", "a setting for Spark; may be repeated",
     [](Invocation& call, const FlagValue& value) { call.spark_conf.push_back(std::string(value.assignment())); }},
    {"define", 'D', "NAME=VALUE", "set one of the job's parameters",
     [](Invocation& call, const FlagValue& value) { call.definitions.push_back(std::string(value.assignment())); }},
    {"verify", 0, "", "run again in another way, and fail if the results differ",
     [](Invocation& call, const FlagValue&) { call.options.verify = true; }},
    {"stats", 0, "FILE", "write the run's figures as JSON",
     [](Invocation& call, const FlagValue& value) { call.stats = value.word(); }},
    {"quiet", 'q', "", "print no summary and no progress bar",
     [](Invocation& call, const FlagValue&) { call.quiet = true; }},
    {"explain", 0, "", "describe the job, and do not run it",
     [](Invocation& call, const FlagValue&) { call.explain = true; }},
    {"help", 'h', "", "print this, and do not run the job",
     [](Invocation& call, const FlagValue&) { call.help = true; }},
};
// clang-format on

} // namespace mapfold::detail
