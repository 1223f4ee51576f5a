#pragma once

#include <mapfold/engine/intake.hpp>

namespace mapfold::detail {

/// The bad records that a run may pass over.
class Rejects {
public:
    [[gnu::cold]] explicit Rejects(Execution& run) : run_(&run), kept_(run, Inlet::plain) {
        kept_.shuffle().limit(mebibyte);
    }

    /// Called while a record's exception is in flight. True if the record is passed over.
    [[gnu::cold]] bool skip(Worker& worker, std::string_view text) {
        try {
            throw;
        } catch (const BadRecord&) {
            if (count_++ >= run_->options.skip_bad) {
                return false;
            }
        } catch (...) {
            return false;
        }
        if (!run_->options.rejects.empty()) {
            Intake& intake = kept_.open(worker);
            intake.begin(worker.order);
            InInputOrder(intake).add(0, text);
            intake.end();
        }
        return true;
    }

    /// What to add to the message of a failure.
    [[nodiscard, gnu::cold]] std::string note() const {
        const std::uint64_t allowed = run_->options.skip_bad;
        return allowed != 0 && count_ > allowed
            ? " (more bad records than the " + std::to_string(allowed) + " of --skip-bad)"
            : "";
    }

    /// Counts them, and writes them in input order.
    [[gnu::cold]] void finish() {
        run_->stats.records_skipped = count_;
        if (run_->options.rejects.empty()) {
            return;
        }
        File file = File::create(run_->options.rejects);
        Buffer lines;
        Grouper grouper(run_->workspace);
        for (const Piles piles = kept_.close(); const Pile& pile : piles.piles) {
            grouper.visit(pile, [&](const Groups& groups) {
                InInputOrder::for_each(groups, [&](std::uint32_t /*part*/, std::string_view text) {
                    lines.append(text);
                    lines.push_back('\n');
                    if (lines.size() > batch_bytes) {
                        file.write(lines.view());
                        lines.clear();
                    }
                });
            });
        }
        file.write(lines.view());
        file.close();
    }

private:
    Execution* run_;
    Inlet kept_;
    std::atomic<std::uint64_t> count_ = 0;
};

} // namespace mapfold::detail
