#pragma once

#include <mapfold/record/fields.hpp>

namespace mapfold {
namespace detail {

struct AnyYield {
    constexpr void operator()(auto&&...) const {}
};

/// Makes its records from one line at a time.
template <class S>
concept LineSource =
    requires(const S& source, std::string_view line, AnyYield yield) { source.parse(line, yield); };

/// Finds its columns by name in each file's header.
template <class S>
concept TableSource = requires { S::column_names; };

/// Gives a line source the `skip_header` option.
template <class Derived>
struct HeaderSkipping {
    std::size_t header_lines = 0;

    /// The same source, passing over the first `count` lines of each file.
    [[nodiscard]] constexpr Derived skip_header(std::size_t count = 1) const {
        Derived source = static_cast<const Derived&>(*this);
        source.header_lines = count;
        return source;
    }
};

/// How many lines at the top of each file `source` does not want.
constexpr std::size_t header_lines_of(const auto& source) {
    if constexpr (requires { source.header_lines; }) {
        return source.header_lines;
    } else {
        return 0;
    }
}

} // namespace detail

/// The first stage of a job over text. `S::record` is the `std::tuple` of the mapper's argument types, and
/// `source.parse(line, yield)` calls `yield(fields...)` for each record in a line, or throws `BadRecord`.
/// Optional members: `name`, for `--explain`, and `header_lines`, how many lines of each file to pass over.
template <class S>
concept Source =
    detail::is_instance<typename S::record, std::tuple> && (detail::LineSource<S> || detail::TableSource<S>);

} // namespace mapfold
