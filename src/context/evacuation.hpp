#pragma once

#include "context/storage.hpp"

namespace clbuf::detail {

/// Makes the slab that Pool::reserve() has set room aside for, and calls `use` with its one idle block under the lock
/// that adds it to the pool. Call it without the lock. The slab is an image if a layout is given.
/// Throws OutOfMemory if the driver refuses.
void add_reserved_slab(Engine& engine, std::size_t size, const std::function<void(const Engine::Lock&, Block&)>& use,
                       const ImageLayout* image = nullptr);

// These three need the lock.

/// Whether enough of a slab is idle to repay moving the rest. A pool with no such slab is at least 31/32 in use.
bool is_worth_emptying(const Slab& slab) noexcept;
/// Whether the pool is free to move every buffer in it.
bool can_be_emptied(const Slab& slab) noexcept;
/// The latest commands on any of its blocks.
VectorClock commands_on(const Slab& slab);

/// Moves the buffers out of a slab that has been closed, and frees it. They go into idle blocks elsewhere, and the rest
/// into a new slab of exactly their size. If there is no room for that beside the old one, they pass through host
/// memory.
///
/// The slab is opened again if one of its buffers turns out to be fixed in place, or if this throws. No contents are
/// ever lost, but a driver that refuses the new slab leaves them in host memory; see bring_back().
/// Call it without the lock, while holding Engine::compaction.
void evacuate(Engine& engine, Slab& slab);

} // namespace clbuf::detail
