#include "memory/slab.hpp"

#include "device/ordered_queue.hpp"

namespace clbuf::detail {

void Slab::evict_sub_buffers() noexcept {
    Coverage busy;
    for (const Block* block = first; block != nullptr; block = block->after) {
        if (block->owner != nullptr) {
            block->owner->handle = cl::Buffer();
        }
        if (sub_buffers.minds_overlaps() && block->is_busy()) {
            busy.add(block->offset, block->size);
        }
    }
    sub_buffers.evict(busy);
}

void Allocation::end_exposure() noexcept {
    if (usage.exposed_on != nullptr) [[unlikely]] {
        const CommandId raw_commands = std::exchange(usage.exposed_on, nullptr)->issue();
        usage.written.add(raw_commands);
        usage.used.add(raw_commands);
        exposed.clear();
    }
}

bool Block::is_busy() const noexcept {
    return (owner != nullptr && owner->transfers > 0) || !all_ended(commands());
}

} // namespace clbuf::detail
