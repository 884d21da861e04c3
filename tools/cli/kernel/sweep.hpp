#pragma once

#include "jobs.hpp"

namespace clbuf::cli {

/// Tries every combination of a job's sweeps, prints them by speed, and returns the fastest one with right results.
/// Results are right if they match the --expect files or, without any, those of the first combination that runs.
RunJob sweep(const Context& context, const RunJob& job);

} // namespace clbuf::cli
