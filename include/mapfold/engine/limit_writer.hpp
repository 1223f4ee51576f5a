// The map side of `limit`: each thread shuffles only the records that may be among the first.
#pragma once

#include <mapfold/engine/shuffle_writer.hpp>
#include <mapfold/record/bytes.hpp>

namespace mapfold::detail {

/// A writer that learns which keys come too late to be among the first.
class LimitWriter : public ShuffleWriter {
public:
    using ShuffleWriter::ShuffleWriter;

    /// Passes on what it holds, and adds to the run's figures.
    virtual void finish(RunStats& stats) = 0;

    /// Whether enough records are already known to precede one with this padded key. Once true, it stays so.
    [[nodiscard]] bool is_too_late(std::string_view key) const {
        return has_cutoff_ && !sorts_before(key, cutoff_.view(), common_prefix(key, cutoff_.view()));
    }

protected:
    void cut_off_at(std::string_view key) {
        if (!std::exchange(has_cutoff_, true) || key < cutoff_.view()) {
            cutoff_.clear();
            cutoff_.append(key);
        }
    }

private:
    Buffer cutoff_;
    bool has_cutoff_ = false;
};

/// The way into the shuffle of a limited round.
class LimitInput {
public:
    bool in_order = false;

    LimitInput(RunState& run, Shuffle& shuffle, std::uint64_t count);
    ~LimitInput();

    MAPFOLD_OPTIONAL LimitWriter& open(Worker& worker);
    void close();

private:
    RunState* run_;
    Shuffle* shuffle_;
    std::uint64_t count_;
    PerWorker<LimitWriter> writers_;
};

/// The sink of a limited round. Its records form one group, within which their keys only rank them.
struct RankedWriter {
    static constexpr bool takes_views = true;

    LimitWriter* writer;
    /// False under `-r 0`, where the first pairs are the first in the input.
    bool is_ranked;

    [[gnu::always_inline]] void operator()(Context& /*context*/, const auto& rank, const auto& pair) const {
        const std::size_t pair_size = Packed::bound(pair);
        char* const start = writer->room(Ordered::bound(rank) + pair_size);
        char* const key = start + Record::header_size;
        char* const key_end = is_ranked ? Ordered::encode(key, rank) : key;
        // A record that will be dropped only has to be counted. A short pair costs less to write than to
        // test.
        if (pair_size > 256 && writer->is_too_late({key, key_end})) [[unlikely]] {
            return writer->commit(Record::seal(start, key, key_end, key_end));
        }
        writer->commit(Record::seal(start, key, key_end, Packed::encode(key_end, pair)));
    }
};

} // namespace mapfold::detail
