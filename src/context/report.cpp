// Memory statistics, and the report of who holds what.

#include "context/engine.hpp"
#include "context/storage.hpp"

#include <ostream>

namespace clbuf::detail {

MemoryStats Engine::stats() const {
    const Pool::Counters& on_device = pool->counters();
    const Pool::Counters on_host = pinned->counters();
    return {.driver_allocations = on_device.slabs_made,
            .sub_buffers_created = sub_buffers.created(),
            .bytes_in_use = on_device.in_use,
            .bytes_held = on_device.held,
            .peak_bytes_in_use = on_device.peak_in_use,
            .peak_bytes_held = on_device.peak_held,
            .bytes_staged = bytes_staged,
            .live_buffers = live_buffers,
            .pinned_allocations = on_host.slabs_made,
            .pinned_bytes_in_use = on_host.in_use,
            .pinned_bytes_held = on_host.held};
}

MemoryReport Engine::report() const {
    MemoryReport report{.stats = stats(), .largest_idle_block = pool->largest_idle_block()};
    if (const std::size_t idle = report.stats.bytes_held - report.stats.bytes_in_use; idle > 0) {
        report.fragmentation = 1 - static_cast<double>(report.largest_idle_block) / static_cast<double>(idle);
    }
    for (const Storage* buffer = newest_buffer; buffer != nullptr; buffer = buffer->older) {
        report.buffers.push_back({buffer->name, buffer->size / buffer->element_bytes,
                                  buffer->capacity / buffer->element_bytes, buffer->capacity});
    }
    std::ranges::stable_sort(report.buffers, std::greater(), &BufferInfo::capacity_bytes);
    return report;
}

} // namespace clbuf::detail

namespace clbuf {

std::ostream& operator<<(std::ostream& stream, const MemoryReport& report) {
    using detail::byte_size;
    const MemoryStats& stats = report.stats;
    stream << fmt::format("device: {} in use (peak {}), {} held (peak {}), fragmentation {:.0f}%\n"
                          "pinned: {} in use, {} held\n",
                          byte_size(stats.bytes_in_use), byte_size(stats.peak_bytes_in_use),
                          byte_size(stats.bytes_held), byte_size(stats.peak_bytes_held), 100 * report.fragmentation,
                          byte_size(stats.pinned_bytes_in_use), byte_size(stats.pinned_bytes_held));
    for (const BufferInfo& buffer : report.buffers) {
        stream << fmt::format("{:>12}  {}: {} of {} elements\n", byte_size(buffer.capacity_bytes),
                              detail::buffer_title(buffer.name), buffer.count, buffer.capacity);
    }
    return stream;
}

} // namespace clbuf
