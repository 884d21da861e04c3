#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <vector>

namespace clbuf {

/// A context's memory counters.
struct MemoryStats {
    std::size_t driver_allocations = 0;  ///< Device allocations asked of the driver so far.
    std::size_t sub_buffers_created = 0; ///< Sub-buffers made so far.
    std::size_t bytes_in_use = 0;        ///< Device memory lent to buffers, spare capacity included.
    std::size_t bytes_held = 0;          ///< Device memory taken from the driver, in use or idle.
    std::size_t peak_bytes_in_use = 0;
    std::size_t peak_bytes_held = 0;
    std::size_t bytes_staged = 0; ///< Bytes copied to and from scratch so far, to launch on unaligned views.
    std::size_t live_buffers = 0;
    std::size_t pinned_allocations = 0; ///< Pinned allocations asked of the driver so far.
    std::size_t pinned_bytes_in_use = 0;
    std::size_t pinned_bytes_held = 0;
};

/// One live buffer in a MemoryReport.
struct BufferInfo {
    std::string name;
    std::size_t count = 0;    ///< In elements.
    std::size_t capacity = 0; ///< In elements.
    std::size_t capacity_bytes = 0;
};

/// Who holds a context's memory.
struct MemoryReport {
    MemoryStats stats;
    std::size_t largest_idle_block = 0; ///< In bytes.
    double fragmentation = 0;           ///< The share of idle memory that lies outside the largest idle block.
    std::vector<BufferInfo> buffers;    ///< Largest first.
};

/// Prints the totals, then a line for each buffer.
std::ostream& operator<<(std::ostream& stream, const MemoryReport& report);

} // namespace clbuf
