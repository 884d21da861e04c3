#pragma once

// Rank 0 runs the batch as one machine would. Another rank's workers appear there as workers that pass each call on.

#include "../study/batch.hpp"
#include "post.hpp"

#include <map>

namespace clbuf::cli {

/// On rank 0: stand-ins for all the other ranks' workers, which are dismissed when their stand-ins are destroyed.
/// A rank that has none is reported, and the batch goes on without it.
/// `device_counts` goes up for the name of each worker's device.
BatchWorkers remote_workers(Post& post, std::map<std::string, std::size_t>& device_counts);

/// On any other rank: offers a worker on each device that `choose` gives, until rank 0 dismisses them.
void serve_batch(Post& post, const BatchJob& job, const std::function<std::vector<Device>()>& choose);

} // namespace clbuf::cli
