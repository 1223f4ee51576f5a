// From argv to an Invocation, and the text of --help.
#pragma once

#include <mapfold/cli/flags.hpp>
#include <mapfold/engine/check_options.hpp>

#include <getopt.h>

namespace mapfold::detail {

/// Reads one command line for one program. Every mistake is a `UsageError`.
class ArgumentParser {
public:
    explicit ArgumentParser(const Program& program)
        : program_(program),
          call_{.inputs = decltype(call_.inputs)(std::max<std::size_t>(program.input_names.size(), 1))} {}

    /// Also sets the program's parameters, unless `--help` is to show their defaults.
    Invocation& parse(int argc, char** argv) {
        for (int i = 0; i < argc; ++i) {
            call_.arguments.push_back(std::string(argv[i]));
        }
        read_arguments(argc, argv);
        if (call_.help) {
            return call_;
        }
        for (const std::string& definition : call_.definitions) {
            define(definition);
        }
        if (!call_.explain) {
            require_inputs();
            require_suitable_options();
        }
        return call_;
    }

private:
    static constexpr std::size_t flag_count = std::size(command_flags);
    // What getopt_long returns for a flag with no letter: its index, past every character.
    static constexpr int first_code = 256;

    static constexpr int code_of(const Flag& flag) {
        return flag.letter != 0 ? flag.letter : first_code + static_cast<int>(&flag - command_flags);
    }

    static const Flag* flag_with(int code) {
        for (const Flag& flag : command_flags) {
            if (code_of(flag) == code) {
                return &flag;
            }
        }
        return nullptr;
    }

    static std::string spelling(const Flag& flag) {
        return flag.letter != 0 && !flag.argument.empty() ? concat({"-", {&flag.letter, 1}})
                                                          : concat({"--", flag.name});
    }

    void read_arguments(int argc, char** argv) {
        // "-" hands over the inputs in their places and leaves argv as it is; ":" tells of a missing
        // argument.
        std::string letters = "-:";
        option names[flag_count + 1]{};
        option* next = names;
        for (const Flag& flag : command_flags) {
            *next++ = {flag.name, flag.argument.empty() ? no_argument : required_argument, nullptr,
                       code_of(flag)};
            if (flag.letter != 0) {
                letters.append(1, flag.letter).append(flag.argument.empty() ? "" : ":");
            }
        }
        optind = 0;
        for (int code = 0, next_word = 1;
             (code = ::getopt_long(argc, argv, letters.c_str(), names, nullptr)) != -1; next_word = optind) {
            if (code == 1) {
                add_input(optarg);
            } else if (const Flag* const flag = flag_with(code)) {
                // getopt_long takes any prefix for the whole. A slip such as --over must not replace a
                // result.
                if (const std::string_view word = argv[next_word];
                    word.starts_with("--") && word.substr(2, word.find('=') - 2) != flag->name) {
                    optopt = 0;
                    refuse_flag(word);
                }
                flag->apply(call_, {spelling(*flag), flag->argument.empty() ? "" : optarg});
                has_reducers_ |= code == 'r';
            } else {
                refuse_flag(argv[optind - 1]);
            }
        }
        for (int i = optind; i < argc; ++i) {
            add_input(argv[i]);
        }
    }

    [[noreturn]] static void refuse_flag(std::string_view word) {
        if (const Flag* const flag = flag_with(optopt)) {
            throw_as<UsageError>(
                {spelling(*flag), flag->argument.empty() ? " takes no value" : " needs ", flag->argument});
        }
        const std::string_view prefix = word.substr(0, word.find('='));
        std::string meanings;
        for (const Flag& flag : command_flags) {
            if (const std::string name = concat({"--", flag.name}); optopt == 0 && name.starts_with(prefix)) {
                meanings += concat({meanings.empty() ? "" : " or ", name});
            }
        }
        if (!meanings.empty()) {
            throw_as<UsageError>({printable(prefix), " could be ", meanings, "; write the option in full"});
        }
        const char letter[]{'-', static_cast<char>(optopt)};
        throw_as<UsageError>(
            {"unknown option ", printable(optopt != 0 ? std::string_view(letter, 2) : word)});
    }

    void add_input(std::string_view argument) {
        if (program_.input_names.empty()) {
            call_.inputs.front().push_back(std::string(FlagValue{"an input", argument}.word()));
            return;
        }
        std::string expected;
        for (std::size_t i = 0; i < call_.inputs.size(); ++i) {
            const std::string prefix = concat({program_.input_names[i], "="});
            if (argument.starts_with(prefix)) {
                call_.inputs[i].push_back(
                    std::string(FlagValue{prefix, argument.substr(prefix.size())}.word()));
                return;
            }
            expected += concat({i == 0 ? "" : " or ", prefix, "PATH"});
        }
        FlagValue{"each input of this job", argument}.refuse(concat({"the form ", expected}));
    }

    void define(std::string_view definition) const {
        const std::string_view name = definition.substr(0, definition.find('='));
        std::string known;
        for (AnyParameter* const parameter : program_.parameters) {
            if (parameter->name() == name) {
                try {
                    return parameter->set(definition.substr(name.size() + 1));
                } catch (const BadRecord& error) {
                    throw_as<UsageError>({"-D ", name, ": ", error.what()});
                }
            }
            known += concat({known.empty() ? "" : ", ", parameter->name()});
        }
        throw_as<UsageError>(
            {"unknown parameter \"", printable(name), "\"; this job has ", known.empty() ? "none" : known});
    }

    void require_inputs() {
        for (std::size_t i = 0; i < program_.input_names.size(); ++i) {
            if (call_.inputs[i].empty()) {
                throw_as<UsageError>({"the input ", program_.input_names[i], "=PATH is missing"});
            }
        }
        if (call_.inputs.front().empty()) {
            call_.inputs.front().push_back(std::string("-"));
        }
        int readers = 0;
        for (const auto& paths : call_.inputs) {
            for (const std::string& path : paths) {
                readers += path == "-";
            }
        }
        require(readers <= 1, "standard input can be read only once");
    }

    void require_suitable_options() const {
        const bool has_folder = !call_.options.output.empty();
        check_options(call_.options, program_.map_only, program_.routed, !call_.spark.empty());
        require(call_.spark.empty() || (has_folder && has_reducers_), "--spark needs -o DIR and -r N");
        require(call_.spark_conf.empty() || !call_.spark.empty(), "--spark-conf needs --spark MASTER");
    }

    static void require(bool holds, const char* message) {
        if (!holds) {
            throw UsageError(message);
        }
    }

    const Program& program_;
    Invocation call_;
    bool has_reducers_ = false;
};

inline std::string help_text(const Program& program, std::string_view name) {
    std::string text =
        concat({"Usage: ", name, " [options]", program.input_names.empty() ? " [INPUT...]" : ""});
    for (const std::string& input : program.input_names) {
        text += concat({" ", input, "=INPUT..."});
    }
    text += concat({"\nAn input is a file, a folder or a glob; ",
                    program.input_names.empty() ? "none or " : "", "\"-\" is standard input.\n\nOptions:\n"});
    const auto add_row = [&text](std::string left, std::string_view right) {
        constexpr std::size_t width = 28;
        left.resize(left.size() < width ? width : left.size() + 2, ' ');
        text += concat({"  ", left, right, "\n"});
    };
    for (const Flag& flag : command_flags) {
        const char letter[]{'-', flag.letter, ',', ' ', '\0'};
        add_row(concat({flag.letter != 0 ? letter : "    ", "--", flag.name, " ", flag.argument}), flag.help);
    }
    text += program.parameters.empty() ? "" : "\nParameters, with their defaults:\n";
    for (const AnyParameter* const parameter : program.parameters) {
        add_row(concat({"-D ", parameter->name(), "=", parameter->shown()}), parameter->help());
    }
    return text += "\nExit status: 0 done, 1 the job failed, 2 wrong usage.\n";
}

} // namespace mapfold::detail
