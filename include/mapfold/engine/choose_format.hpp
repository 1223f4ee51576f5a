// The format that a run writes: the user's own, or the built-in one that the options name.
#pragma once

#include <mapfold/engine/options.hpp>
#include <mapfold/formats/any_format.hpp>
#include <mapfold/formats/csv/writer.hpp>
#include <mapfold/formats/default_names.hpp>
#include <mapfold/formats/jsonl/writer.hpp>
#include <mapfold/plan/output.hpp>
#include <mapfold/record/option_name.hpp>

namespace mapfold::detail {

/// Defined by <mapfold/parquet.hpp>.
template <class K, class V>
class ParquetFormat;

/// Stands for the format that `Options::format` names.
struct BuiltInFormat {};

/// Whether the job `Stream` is sound and `F` can write it. It is asked at once, to keep the error short.
template <class Stream, class F>
constexpr bool can_write() {
    if constexpr (Typed<Stream> && !std::same_as<F, BuiltInFormat>) {
        constexpr bool is_format = OutputFormat<F, key_t<Stream>, value_t<Stream>>;
        static_assert(is_format,
                      "mapfold: a format needs a member `extension`, such as \".txt\", and a member "
                      "`void write(OutputBuffer& out, const auto& key, const auto& value) const`");
        return is_format;
    } else {
        return Typed<Stream>;
    }
}

/// It is the `RecordFormat` of the job's keys and values.
using OpenFormat = std::unique_ptr<const AnyFormat>;

MAPFOLD_BEGIN_COLD
template <class K, class V, class F>
OpenFormat open_format(F format, const OutputSchema& schema) {
    return OpenFormat(new FormatModel<K, V, F>(std::move(format), schema));
}

template <class K, class V, bool IsNamed, bool HasParquet>
OpenFormat open_built_in(Format format, bool has_cells, const OutputSchema& schema) {
    using Dialect = DelimitedFormat::Dialect;
    if (format == Format::jsonl) {
        return open_format<K, V>(std::conditional_t<IsNamed, JsonRowFormat, JsonPairFormat>(), schema);
    }
    if (format == Format::parquet) {
        if constexpr (HasParquet) {
            return open_format<K, V>(ParquetFormat<K, V>(), schema);
        } else {
            throw_as<UsageError>(
                {option_name("format"), " parquet needs a program that includes <mapfold/parquet.hpp>"});
        }
    }
    const Dialect tsv = IsNamed || has_cells ? Dialect::tsv : Dialect::tsv_of_lines;
    const Dialect csv = format == Format::excel ? Dialect::excel : Dialect::csv;
    return open_format<K, V>(DelimitedFormat(format == Format::tsv ? tsv : csv), schema);
}

template <class Stream, class F>
OpenFormat choose_format([[maybe_unused]] const F& own, const Options& options) {
    using K = key_t<Stream>;
    using V = value_t<Stream>;
    constexpr bool is_named = !column_names<Stream>.empty();
    OutputSchema schema{.decimals = options.decimals, .compression = options.compression};
    if constexpr (!is_named) {
        schema.names = default_names<K, V>();
    } else {
        schema.names = {column_names<Stream>.begin(), column_names<Stream>.end()};
    }
    if constexpr (std::same_as<F, BuiltInFormat>) {
        constexpr bool has_parquet = requires { sizeof(ParquetFormat<K, V>); };
        return open_built_in<K, V, is_named, has_parquet>(options.format, reads_named_columns<Stream>,
                                                          schema);
    } else {
        if (options.format != Format::tsv) {
            throw_as<UsageError>(
                {option_name("format"), " does not apply, since this job has a format of its own"});
        }
        return open_format<K, V>(own, schema);
    }
}
MAPFOLD_END_COLD

} // namespace mapfold::detail
