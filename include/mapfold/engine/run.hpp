#pragma once

#include <mapfold/engine/result.hpp>
#include <mapfold/engine/runner.hpp>
#include <mapfold/plan/compose.hpp>
#include <mapfold/plan/eval.hpp>

namespace mapfold {

/// What `files` makes.
struct Files {
    /// Files, folders and globs, in the order in which they are read.
    std::vector<std::string> paths;
};

/// Files, folders and globs as the input of `run`; "-" is standard input.
inline Files files(std::vector<std::string> paths) { return {std::move(paths)}; }

/// The same from other names, such as a vector of `std::filesystem::path`.
template <detail::Iterable Paths>
    requires std::constructible_from<std::string, detail::item_t<const Paths>>
Files files(const Paths& paths) {
    Files named;
    for (const auto& path : paths) {
        named.paths.emplace_back(path);
    }
    return named;
}

namespace detail {

template <class T>
concept RunInput = std::same_as<std::remove_cvref_t<T>, Files> || Iterable<T>;

template <class T>
struct KnownOf : std::type_identity<FileInput> {};
template <Iterable T>
struct KnownOf<T> : std::type_identity<range_of_t<T>> {};

template <class T>
auto opened(T& input) {
    if constexpr (Iterable<T>) {
        return std::addressof(input);
    } else {
        return list_inputs(input.paths);
    }
}

template <class J, class F, class... Each>
auto run_on(const J& job, const Options& options, const F& format, Each&... each) {
    const auto stream = plan<ForEach<typename KnownOf<Each>::type...>>(job);
    using Stream = std::remove_const_t<decltype(stream)>;
    if constexpr (can_write<Stream, F>()) {
        try {
            const auto inputs = boost::hana::basic_tuple<decltype(opened(each))...>{opened(each)...};
            Runner<Stream, has_only_map<J>, std::remove_const_t<decltype(inputs)>> runner(stream, inputs,
                                                                                          options);
            runner.check();
            using K = key_t<Stream>;
            using V = value_t<Stream>;
            Collector collector(options);
            return collected<K, V>(collector,
                                   options.output.empty()
                                       ? runner.run(StoredFormat<K, V>(), &collector)
                                       : runner.run(*choose_format<Stream>(format, options), nullptr));
        } catch (const Error&) {
            throw;
        } catch (...) {
            rethrow_at({});
        }
    } else {
        return Result<int, int>{};
    }
}

} // namespace detail

/// Runs a job on every core, over a range or `files({...})`, and returns its `Result`. An element that is a
/// pair or a tuple is spread over the mapper's arguments; a string is a line for the job's source, if it
/// names one. Throws `Error`, with any exception of the user's nested in it. `format`, if given, is the
/// `OutputFormat` of the folder `options.output`.
template <detail::Part J, detail::RunInput Input, class F = detail::BuiltInFormat>
auto run(const J& job, Input&& input, const Options& options = {}, const F& format = {}) {
    return detail::run_on(job, options, format, input);
}

/// The same for elements written in braces.
template <detail::Part J, class Element, class F = detail::BuiltInFormat>
auto run(const J& job, std::initializer_list<Element>&& input, const Options& options = {},
         const F& format = {}) {
    return detail::run_on(job, options, format, input);
}

/// The same for a job with several inputs.
template <detail::Part J, detail::RunInput... Each, class F = detail::BuiltInFormat>
auto run(const J& job, Inputs<Each...> given, const Options& options = {}, const F& format = {}) {
    return std::apply([&](auto&... each) { return detail::run_on(job, options, format, each...); },
                      given.each);
}

/// `run(job, rows)`. Its result pipes on into range-v3's views.
template <class A, class B>
    requires detail::HalfStaged<A, B> && Job<B>
    && (detail::RunInput<A> || detail::is_instance<std::remove_cvref_t<A>, Inputs>)
auto operator|(A&& rows, const B& job) {
    return mapfold::run(job, std::forward<A>(rows));
}

} // namespace mapfold
