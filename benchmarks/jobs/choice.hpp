// Several jobs in one program, which then parses the library and compiles its engine only once.
#pragma once

#include <mapfold/mapfold.hpp>

#include <cstdio>

template <mapfold::Job J>
struct Choice {
    std::string_view name;
    J job;
};

template <class J>
Choice(std::string_view, J) -> Choice<J>;

/// Runs the job that the first argument names, with the other arguments as its command line.
template <class... J>
int run_chosen(int argc, char** argv, const Choice<J>&... choices) {
    int status = 2;
    const auto runs = [&](const auto& choice) {
        if (argc < 2 || choice.name != argv[1]) {
            return false;
        }
        status = mapfold::run_main(choice.job, argc - 1, argv + 1);
        return true;
    };
    if (!(runs(choices) || ...)) {
        std::fputs("the first argument must name one of this program's jobs\n", stderr);
    }
    return status;
}
