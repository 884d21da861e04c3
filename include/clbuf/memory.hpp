#pragma once

#include <clbuf/export.hpp>

#include <cstddef>
#include <iosfwd>
#include <string>
#include <vector>

namespace clbuf {

/// A context's memory counters. Those that count events or traffic run from the context's start. Images count as
/// buffers.
struct MemoryStats {
    std::size_t driver_allocations = 0;  ///< How many device allocations the driver has been asked for.
    std::size_t sub_buffers_created = 0; ///< How many OpenCL sub-buffers have been made.
    std::size_t bytes_in_use = 0;        ///< The device memory of live buffers, including their spare capacity.
    std::size_t bytes_held = 0;          ///< The device memory taken from the driver, whether in use or idle.
    std::size_t peak_bytes_in_use = 0;
    std::size_t peak_bytes_held = 0;
    std::size_t bytes_staged = 0; ///< The bytes copied to and from scratch memory, to launch on unaligned views.
    std::size_t bytes_moved = 0;  ///< The bytes of live buffers that the pool has moved, to compact itself.
    std::size_t live_buffers = 0;
    std::size_t pinned_allocations = 0;  ///< How many pinned allocations the driver has been asked for.
    std::size_t pinned_bytes_in_use = 0; ///< The pinned memory of PinnedBuffers, mappings and transfers.
    std::size_t pinned_bytes_held = 0;   ///< The pinned memory taken from the driver, whether in use or idle.
};

/// One live buffer or image in a MemoryReport. An image's elements are its pixels.
struct BufferInfo {
    std::string name;
    std::size_t count = 0;    ///< The number of elements.
    std::size_t capacity = 0; ///< The number of elements that it has room for.
    std::size_t capacity_bytes = 0;
    /// Why the pool cannot move it at present: "mapped", "borrowed", "adopted", "exposed by native()" or "in transfer".
    /// It is empty if the pool can.
    std::string fixed_because;
    /// An image's size and format, such as "640 x 480, rgba unorm8". It is empty for a buffer.
    std::string image;
};

/// Says who holds a context's memory.
struct MemoryReport {
    MemoryStats stats;
    std::size_t largest_idle_block = 0; ///< The most bytes that a buffer could take without growth or compaction.
    double fragmentation = 0;           ///< The share of idle memory that lies outside the largest idle block.
    std::vector<BufferInfo> buffers;    ///< The live buffers, largest first.
};

/// Prints the totals, then a line for each buffer.
CLBUF_API std::ostream& operator<<(std::ostream& stream, const MemoryReport& report);

} // namespace clbuf
