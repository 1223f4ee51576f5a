// The definitions of the core.
#pragma once

// The loops over records and bytes.
#include <mapfold/engine/collector.ipp>
#include <mapfold/engine/combining.ipp>
#include <mapfold/engine/job_output.ipp>
#include <mapfold/engine/key_table.ipp>
#include <mapfold/engine/keyed_parts.ipp>
#include <mapfold/engine/limit_writer.ipp>
#include <mapfold/engine/reducing.ipp>
#include <mapfold/engine/shuffle_writer.ipp>
#include <mapfold/engine/side_table.ipp>
#include <mapfold/formats/csv/reader.ipp>
#include <mapfold/formats/csv/writer.ipp>
#include <mapfold/formats/lines/column_reader.ipp>
#include <mapfold/formats/table.ipp>
#include <mapfold/io/packing.hpp>
#include <mapfold/io/spool.hpp>
#include <mapfold/text/offsets.ipp>
#if __has_include(<mapfold/cluster/driver_files.inc>)
#include <mapfold/cluster/exchange.hpp>
#endif

// The rest runs once for a run, a file or a chunk. Its standard headers come first, since a job's own loops
// may use their templates too.
#include <chrono>
#include <condition_variable>
#include <list>
#include <system_error>
#include <thread>

MAPFOLD_BEGIN_COLD
#include <mapfold/cli/any_job.ipp>
#include <mapfold/cli/command.ipp>
#include <mapfold/cli/explain.ipp>
#include <mapfold/cli/on_spark.ipp>
#include <mapfold/cluster/layout.ipp>
#include <mapfold/engine/large_state.ipp>
#include <mapfold/engine/mapping.ipp>
#include <mapfold/engine/rejects.ipp>
#include <mapfold/engine/run_state.ipp>
#include <mapfold/engine/runner.ipp>
#include <mapfold/engine/stats.ipp>
#include <mapfold/formats/csv/header.ipp>
#include <mapfold/formats/default_names.ipp>
#include <mapfold/io/inputs.ipp>
#include <mapfold/io/output.ipp>
#include <mapfold/record/option_name.ipp>
#include <mapfold/shuffle/worker_pool.ipp>
MAPFOLD_END_COLD
