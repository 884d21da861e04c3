#pragma once

#include "trial.hpp"

namespace clbuf::cli {

/// Launches again with other values beside the buffers, and throws OutOfBounds, naming one, if that changes the
/// `outputs` of a launch with plain margins. An output that also changes by itself proves nothing, and is passed over.
void check_for_stray_reads(Trial& trial, const Outputs& outputs);

} // namespace clbuf::cli
