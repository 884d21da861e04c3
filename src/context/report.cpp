#include "context/report.hpp"

#include "context/evacuation.hpp"

#include <ostream>

namespace clbuf::detail {
namespace {

/// The live buffers, largest first.
std::vector<const Storage*> live_buffers(const Engine::Lock& lock) {
    std::vector<const Storage*> buffers;
    for (const Storage* buffer = lock->newest_buffer; buffer != nullptr; buffer = buffer->older) {
        buffers.push_back(buffer);
    }
    std::ranges::stable_sort(buffers, std::greater(), &Storage::capacity);
    return buffers;
}

/// Lists the largest few of the buffers for which `remark` has something to say.
std::string name_buffers(const Engine::Lock& lock, std::string_view heading, const auto& remark) {
    constexpr std::size_t most_named = 5;
    std::vector<std::string> named;
    for (const Storage* const buffer : live_buffers(lock)) {
        if (named.size() < most_named && buffer->block != nullptr && !remark(*buffer).empty()) {
            named.push_back(fmt::format("{} ({})", buffer->title(), remark(*buffer)));
        }
    }
    return named.empty() ? "" : fmt::format(". {}: {}", heading, joined(named, ", "));
}

} // namespace

MemoryStats memory_stats(const Engine::Lock& lock) {
    const Pool::Counters& on_device = lock->pool->counters();
    const Pool::Counters on_host = lock->pinned->counters();
    return {.driver_allocations = on_device.slabs_made,
            .sub_buffers_created = lock->sub_buffers_created,
            .bytes_in_use = on_device.in_use,
            .bytes_held = on_device.held,
            .peak_bytes_in_use = on_device.peak_in_use,
            .peak_bytes_held = on_device.peak_held,
            .bytes_staged = lock->bytes_staged,
            .bytes_moved = lock->bytes_moved,
            .live_buffers = lock->live_buffers,
            .pinned_allocations = on_host.slabs_made,
            .pinned_bytes_in_use = on_host.in_use,
            .pinned_bytes_held = on_host.held};
}

MemoryReport memory_report(const Engine::Lock& lock) {
    MemoryReport report{.stats = memory_stats(lock), .largest_idle_block = lock->pool->largest_idle_block()};
    if (const MemoryStats& stats = report.stats; stats.bytes_held > stats.bytes_in_use) {
        const auto idle = static_cast<double>(stats.bytes_held - stats.bytes_in_use);
        report.fragmentation = std::max(0.0, 1 - static_cast<double>(report.largest_idle_block) / idle);
    }
    for (const Storage* const buffer : live_buffers(lock)) {
        const std::string_view fixed = buffer->fixed_because();
        report.buffers.push_back(
            {buffer->name, buffer->size / buffer->element_bytes, buffer->capacity / buffer->element_bytes,
             buffer->capacity, std::string(fixed.empty() && buffer->transfers > 0 ? "in transfer" : fixed),
             buffer->image ? fmt::format("{}, {}", buffer->image->size.name(), buffer->image->format.name()) : ""});
    }
    return report;
}

std::string largest_holders(const Engine::Lock& lock) {
    return name_buffers(lock, "Largest holders", [](const Storage& buffer) { return byte_size(buffer.capacity); });
}

std::string buffers_in_the_way(const Engine::Lock& lock) {
    return name_buffers(lock, "In the way, because they cannot be moved", [](const Storage& buffer) {
        return !buffer.adopted && is_worth_emptying(*buffer.block->slab) ? buffer.fixed_because() : "";
    });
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
        const bool is_image = !buffer.image.empty();
        stream << fmt::format("{:>12}  {}: {}{}\n", byte_size(buffer.capacity_bytes),
                              detail::buffer_title(buffer.name, is_image),
                              is_image ? buffer.image : fmt::format("{} of {} elements", buffer.count, buffer.capacity),
                              buffer.fixed_because.empty() ? "" : "; cannot be moved: " + buffer.fixed_because);
    }
    return stream;
}

} // namespace clbuf
