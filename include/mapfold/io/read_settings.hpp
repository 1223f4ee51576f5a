// What all the readers of one input obey and share.
#pragma once

#include <mapfold/io/file.hpp>
#include <mapfold/io/split_queue.hpp>
#include <mapfold/record/option_name.hpp>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace mapfold::detail {

/// The longest that a reader waits before it looks at what else has happened.
inline constexpr std::chrono::milliseconds read_patience{25};

/// Ends the wait of a thread when another has failed. That other's failure is the one to report.
struct Abandoned {};

struct ReadSettings {
    /// How much of a file one thread takes at a time; 0 chooses by the input's size.
    std::size_t split_size = 0;
    /// What each thread may hold, but for a record that is larger; 0 is no limit.
    std::size_t buffer_bytes = 0;
    /// What the readers that need more than that may hold between them.
    std::size_t shared_bytes = std::size_t{1} << 40;
    /// The largest record, up to 1 GB.
    std::size_t record_limit = std::size_t{64} << 20;
    /// A thread reads a larger record than this only in its turn.
    std::size_t usual_record = unlimited;
    std::size_t threads = 1;
    /// See `SplitQueue::is_in_order`. Otherwise several pipes and compressed files are read at once.
    bool in_order = false;
    /// A name that iconv knows; if empty, bytes pass through.
    std::string encoding{};
    /// Set by the user, and by a thread that has failed.
    const std::atomic<bool>* stop = nullptr;
    const std::atomic<bool>* failed = nullptr;

    /// Throws if there is no longer any point in waiting to read `name`.
    void check_wanted(std::string_view name) const {
        if (stop != nullptr && *stop) {
            throw_as<Error>({"stopped while reading ", name});
        }
        if (failed != nullptr && *failed) {
            throw Abandoned();
        }
    }
};

/// Lends `shared_bytes` to the readers that need more than their own share.
class ReadMemory {
public:
    /// A run's memory is at most this many times `shared_bytes`.
    static constexpr std::size_t share = 5;

    explicit ReadMemory(const ReadSettings& settings) : settings_(settings) {}

    [[nodiscard]] std::size_t own() const { return settings_.buffer_bytes; }
    [[nodiscard]] std::size_t most() const { return std::max(settings_.shared_bytes, own()); }

    [[noreturn]] static void refuse(std::string_view name, std::uint64_t bytes) {
        const std::uint64_t megabytes = (bytes >> 20) + 1;
        throw_as<Error>({name, ": reading this file takes ", std::to_string(megabytes), " MB; set ",
                         option_name("memory"), " to ", std::to_string(share * megabytes), "M or more"});
    }

    class Loan {
    public:
        explicit Loan(ReadMemory& memory) : memory_(memory) {}
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;
        ~Loan() { repay(); }

        [[nodiscard]] std::size_t bytes() const { return bytes_; }

        /// Makes it at least `bytes`, for reading `name`. It holds nothing while it waits.
        void raise(std::size_t bytes, const ReadThread& thread, std::string_view name) {
            if (bytes > std::max(bytes_, memory_.own())) {
                repay();
                memory_.lend(bytes, thread, name);
                bytes_ = bytes;
            }
        }

        void repay() {
            if (bytes_ != 0) {
                const std::lock_guard lock(memory_.mutex_);
                memory_.lent_ -= std::exchange(bytes_, 0);
                memory_.repaid_.notify_all();
            }
        }

    private:
        ReadMemory& memory_;
        std::size_t bytes_ = 0;
    };

private:
    // The borrowers may be waiting for the earliest task, so that never waits, and the others leave it room.
    void lend(std::size_t bytes, const ReadThread& thread, std::string_view name) {
        if (bytes > most()) {
            refuse(name, bytes);
        }
        std::unique_lock lock(mutex_);
        while (lent_ + (settings_.in_order ? 2 : 1) * bytes > most() && !thread.is_awaited()) {
            settings_.check_wanted(name);
            repaid_.wait_for(lock, std::chrono::milliseconds(1));
        }
        lent_ += bytes;
    }

    const ReadSettings& settings_;
    std::mutex mutex_;
    std::condition_variable repaid_;
    std::size_t lent_ = 0;
};

} // namespace mapfold::detail
