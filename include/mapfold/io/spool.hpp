// Holding back the parts that cannot be written yet.
#pragma once

#include <mapfold/io/file_writer.hpp>

#include <algorithm>
#include <optional>
#include <queue>
#include <vector>

namespace mapfold::detail {

/// Takes pieces of any number of parts, in any order, and gives them back by part, using one temporary file
/// and a fixed amount of memory. Whenever the memory fills, its pieces go to the file as a run, sorted by
/// part.
class Spool {
public:
    struct Piece {
        std::size_t part;
        std::string_view bytes;
    };

    Spool(std::size_t memory, std::string tmp)
        : memory_(std::clamp(memory, largest_read, std::size_t{1} << 30)), tmp_(std::move(tmp)) {}

    void append(std::size_t part, std::string_view bytes) {
        if (sizeof(Link) + bytes.size() > memory_ - pieces_.size()) {
            write_run();
        }
        if (sizeof(Link) + bytes.size() > memory_) {
            const std::uint64_t start = writer().size();
            write({part, bytes});
            runs_.push_back({start, writer_.size()});
            return;
        }
        chains_.resize(std::max(chains_.size(), part + 1));
        Chain& chain = chains_[part];
        const auto at = static_cast<std::uint32_t>(pieces_.size());
        char* const to = pieces_.room(memory_ - at);
        store(to, Link{none, static_cast<std::uint32_t>(bytes.size())});
        pieces_.commit(to + sizeof(Link) + bytes.copy(to + sizeof(Link), bytes.size()));
        if (chain.first == none) {
            chain.first = at;
        } else {
            store(pieces_.data() + chain.last + offsetof(Link, next), at);
        }
        chain.last = at;
    }

    /// After the last `append`: the pieces by rising part, each whole and valid until the next call.
    std::optional<Piece> next() {
        if (runs_.empty()) {
            return next_in_memory();
        }
        if (read_size_ == 0) {
            start_merging();
        } else if (current_ != nullptr) {
            queue(*current_);
        }
        if (heads_.empty()) {
            current_ = nullptr;
            return std::nullopt;
        }
        current_ = heads_.top().second;
        heads_.pop();
        const auto heading = load<Heading>(read(*current_, sizeof(Heading)).data());
        current_->at += sizeof heading;
        const std::string_view bytes = read(*current_, heading.bytes);
        current_->at += heading.bytes;
        return Piece{heading.part, bytes};
    }

private:
    static constexpr std::size_t largest_read = 64 << 10;
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    // In memory, each piece follows a link to the next piece of its part.
    struct Link {
        std::uint32_t next, bytes;
    };
    struct Chain {
        std::uint32_t first = none, last = none;
    };

    // In the file, each piece follows its heading.
    struct Heading {
        std::uint64_t part : 28, bytes : 36;
    };
    struct Run {
        std::uint64_t at, end;
        /// Holds the bytes from `window_start`.
        std::string window{};
        std::uint64_t window_start = 0;
    };

    std::optional<Piece> next_in_memory() {
        for (; next_chain_ < chains_.size(); ++next_chain_) {
            if (std::uint32_t& first = chains_[next_chain_].first; first != none) {
                const char* const at = pieces_.data() + first;
                first = load<Link>(at).next;
                return Piece{next_chain_, {at + sizeof(Link), load<Link>(at).bytes}};
            }
        }
        return std::nullopt;
    }

    FileWriter& writer() {
        if (!writer_.file().is_open()) {
            writer_ = FileWriter(File::temporary(tmp_));
        }
        return writer_;
    }

    void write(Piece piece) {
        const Heading heading{piece.part & 0xFFF'FFFU, piece.bytes.size() & 0xF'FFFF'FFFFU};
        writer_.append({reinterpret_cast<const char*>(&heading), sizeof heading});
        writer_.append(piece.bytes);
    }

    void write_run() {
        if (pieces_.empty()) {
            return;
        }
        const std::uint64_t start = writer().size();
        while (const auto piece = next_in_memory()) {
            write(*piece);
        }
        runs_.push_back({start, writer_.size()});
        pieces_.clear();
        next_chain_ = 0;
    }

    void start_merging() {
        write_run();
        writer_.flush();
        pieces_ = Buffer();
        chains_ = std::vector<Chain>();
        read_size_ = std::clamp(memory_ / runs_.size(), sizeof(Heading), largest_read);
        for (Run& run : runs_) {
            queue(run);
        }
    }

    void queue(Run& run) {
        if (run.at != run.end) {
            heads_.emplace(std::size_t{load<Heading>(read(run, sizeof(Heading)).data()).part}, &run);
        }
    }

    /// The next `size` bytes of `run`.
    std::string_view read(Run& run, std::size_t size) {
        if (size > read_size_) {
            return read_at(pieces_.as_array<char>(size), size, run.at);
        }
        if (run.at + size > run.window_start + run.window.size()) {
            run.window.resize(std::min<std::uint64_t>(read_size_, run.end - run.at));
            read_at(run.window.data(), run.window.size(), run.window_start = run.at);
        }
        return std::string_view(run.window).substr(run.at - run.window_start, size);
    }

    std::string_view read_at(char* to, std::size_t size, std::uint64_t offset) const {
        writer_.file().read_back(to, size, offset);
        return {to, size};
    }

    std::size_t memory_;
    std::string tmp_;
    Buffer pieces_;
    std::vector<Chain> chains_;
    std::size_t next_chain_ = 0;
    FileWriter writer_;
    std::vector<Run> runs_;

    std::size_t read_size_ = 0;
    /// The part of each run's next piece. Of two runs the earlier has the lower address, and so comes first.
    using Head = std::pair<std::size_t, Run*>;
    std::priority_queue<Head, std::vector<Head>, std::greater<>> heads_;
    Run* current_ = nullptr;
};

} // namespace mapfold::detail
