#include "buffer/pinned.hpp"

#include "base/sizes.hpp"
#include "context/state.hpp"
#include "device/events.hpp"

namespace clbuf::detail {

std::shared_ptr<std::byte> take_pinned(Engine& engine, std::size_t size) {
    auto lock = engine.enter();
    engine.drop_ended_holds();
    const std::shared_ptr<PinnedPool> pool = engine.pinned;
    lock.unlock();
    try {
        return pool->take(size);
    } catch (const OutOfMemory&) {
        engine.finish(); // transfers in flight may hold the rest
    }
    try {
        return pool->take(size);
    } catch (const OutOfMemory& error) {
        fail<OutOfMemory>("cannot pin {} of host memory: {}", byte_size(size), error.what());
    }
}

} // namespace clbuf::detail

namespace clbuf {

using namespace detail;

PinnedMemory::PinnedMemory(const Context& context, std::size_t size, ValueType type)
    : state_(make_driver_object<PinnedState>()), in_transfer_(&state_->in_transfer), size_(size) {
    const auto bytes = product(size, type.size);
    if (!bytes) {
        fail("the size of a pinned buffer overflows: {} items of {} bytes", size, type.size);
    }
    state_->engine = Access::state(context)->engine;
    state_->type = type;
    if (*bytes > 0) {
        state_->memory = take_pinned(*state_->engine, *bytes);
        data_ = state_->memory.get();
    }
}

PinnedMemory& PinnedMemory::operator=(PinnedMemory&& other) noexcept {
    if (this != &other) {
        state_ = std::move(other.state_);
        in_transfer_ = std::exchange(other.in_transfer_, nullptr);
        data_ = std::exchange(other.data_, nullptr);
        size_ = std::exchange(other.size_, 0);
    }
    return *this;
}

void PinnedMemory::wait(bool for_writing) const {
    std::unique_lock lock(state_->mutex);
    const std::vector<PinnedState::Pending> pending = state_->pending;
    lock.unlock();

    cl_int status = CL_COMPLETE;
    for (const auto& transfer : pending) {
        if (for_writing || transfer.writes) {
            const cl_int ended = await(transfer.event, state_->engine->wait);
            status = transfer.writes ? ended : status;
        }
    }

    lock.lock();
    std::erase_if(state_->pending, [](const auto& transfer) { return has_ended(transfer.event); });
    state_->in_transfer.store(!state_->pending.empty(), std::memory_order_release);
    check(status, "a download", "a pinned buffer");
}

} // namespace clbuf
