// All of mapfold but JSON lines input, which has its own header: <mapfold/jsonl.hpp>.
#pragma once

#include <mapfold/cli/run_main.hpp>
#include <mapfold/engine/run.hpp>
#include <mapfold/job.hpp>
#include <mapfold/record/time.hpp>
