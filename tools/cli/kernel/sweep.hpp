#pragma once

#include "jobs.hpp"

namespace clbuf::cli {

/// Tries every combination of a job's sweeps, prints them by speed, and returns the fastest one with right results.
/// An output is right if it matches its --expect file or, without one, that of the first combination to match them all.
RunJob sweep(const Context& context, const RunJob& job);

/// Runs every combination under Oclgrind, and throws at the first that has faults.
void debug_sweep(const RunJob& job);

} // namespace clbuf::cli
