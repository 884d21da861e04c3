#pragma once

#include "context/storage.hpp"

namespace clbuf::detail {

// These decide when the pool grows, shrinks and compacts. They may wait for the device, so call them without the lock.

/// Gives a new storage its `capacity` of uninitialized memory, and adds it to the live buffers.
/// Throws OutOfMemory, with the largest holders and the buffers that could not be moved.
void allocate(Storage& storage);

/// Moves buffers together until little memory is idle, and gives the slabs that this empties back to the driver.
void trim_pool(Engine& engine);

/// Returns a buffer to the device, if a failure has left it in a spill slab. Throws OutOfMemory.
void bring_back(Storage& storage);

} // namespace clbuf::detail
