#pragma once

#include <stdexcept>

namespace mapfold {

/// A run failed. `what()` is one message, fit to show to the job's user.
struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// One input record cannot be used. A source or a mapper throws it; the run adds the file and the line,
/// and stops unless `--skip-bad` allows the record to be passed over.
struct BadRecord : Error {
    using Error::Error;
};

/// The options do not suit the job. `run_main` exits with status 2.
struct UsageError : Error {
    using Error::Error;
};

} // namespace mapfold
