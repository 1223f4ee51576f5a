// What an output format is.
#pragma once

#include <mapfold/text/fields_text.hpp>

#include <iterator>
#include <vector>

namespace mapfold {

/// How the parts are compressed. A build needs `MAPFOLD_WITH_ZLIB` for gzip and `MAPFOLD_WITH_ZSTD` for zstd.
enum class Compression { none, gzip, zstd };

/// Where a format writes: `append(text)`, `push_back(byte)`, or `room(size)` and then `commit(end)`.
using OutputBuffer = detail::Buffer;

/// What a format is told before a run.
struct OutputSchema {
    /// One for each column, in the order of `for_each_column`: the key's, then the value's.
    std::vector<std::string> names{};
    /// As in `Options`.
    int decimals = -1;
    /// Only a format that `compresses` needs to heed it.
    Compression compression = Compression::none;
};

/// A batch of one part's records: a range of `std::string_view`, each what one call of `write` wrote.
class WrittenRecords {
public:
    /// The size that precedes each record.
    using Prefix = std::uint32_t;

    /// Walks the records.
    class Iterator {
    public:
        using value_type = std::string_view;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;
        explicit Iterator(const char* at) : at_(at) {}

        std::string_view operator*() const { return {at_ + sizeof(Prefix), detail::load<Prefix>(at_)}; }
        Iterator& operator++() { return *this = Iterator((**this).data() + (**this).size()); }
        Iterator operator++(int) { return std::exchange(*this, ++Iterator(*this)); }
        bool operator==(const Iterator&) const = default;

    private:
        const char* at_ = nullptr;
    };

    /// `prefixed` holds whole records, each after its `Prefix`.
    explicit WrittenRecords(std::string_view prefixed) : prefixed_(prefixed) {}

    /// The first record.
    [[nodiscard]] Iterator begin() const { return Iterator(prefixed_.data()); }
    /// Past the last record.
    [[nodiscard]] Iterator end() const { return Iterator(prefixed_.data() + prefixed_.size()); }
    /// No less than the size of all the records.
    [[nodiscard]] std::size_t bytes() const { return prefixed_.size(); }

private:
    std::string_view prefixed_;
};

/// Writes records with the key `K` and the value `V` to parts. It needs two members:
///
///     extension                         of a part's name, such as ".csv"
///     write(out, key, value) const      appends one record, on any thread
///
/// and may have these:
///
///     open(schema)                      is called once, before all else, with an `OutputSchema`
///     begin(out) const                  starts a part, with a header for example
///     compresses                        if true, the run leaves compression to the format
///
/// A format with a footer, or with state for each part, returns an object from `begin`. The run then cuts
/// each part's records into batches, in places that depend on nothing but the records:
///
///     batch_bytes                       a batch ends with the record that reaches this size, or else 256 KiB
///     prepare(records) const            if present, turns `WrittenRecords` into anything, on any thread
///     part.append(out, prepared)        takes the batches in order
///     part.end(out)                     ends the part
template <class F, class K, class V>
concept OutputFormat =
    std::move_constructible<F> && requires(const F& format, OutputBuffer& out, const K& key, const V& value) {
        { format.extension } -> std::convertible_to<std::string_view>;
        format.write(out, key, value);
    };

} // namespace mapfold
