#include "memory/slab.hpp"

#include "device/lane.hpp"

namespace clbuf::detail {

void Slab::shed_sub_buffers() noexcept {
    for (Block* block = first; block != nullptr; block = block->after) {
        block->handle = cl::Buffer();
    }
    sub_buffers.shed();
}

void Block::end_exposure() noexcept {
    if (usage.exposed_on != nullptr) [[unlikely]] {
        const Stamp raw_commands = std::exchange(usage.exposed_on, nullptr)->issue();
        usage.written.add(raw_commands);
        usage.used.add(raw_commands);
        lent.clear();
    }
}

void Block::await_commands() const noexcept {
    usage.used.for_each([](Stamp stamp) {
        if (!stamp.lane->has_ended(stamp.ticket)) {
            stamp.lane->settle();
        }
    });
}

} // namespace clbuf::detail
