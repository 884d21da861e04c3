#pragma once

// Rank 0 runs the batch as one machine would. Another rank's workers appear there as workers that pass each call on.

#include "../study/batch.hpp"
#include "post.hpp"

namespace clbuf::cli {

/// On rank 0: stand-ins for all the other ranks' workers, which are dismissed when their stand-ins are destroyed.
/// A rank that has none is reported, and the batch goes on without it.
BatchWorkers remote_workers(Post& post);

/// On any other rank: offers the workers that `hire` gives, and has them answer rank 0 until they are dismissed.
void serve_batch(Post& post, const std::function<BatchWorkers()>& hire);

} // namespace clbuf::cli
