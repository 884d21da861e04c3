#include "buffer/pinned.hpp"

#include "base/sizes.hpp"
#include "context/state.hpp"
#include "device/events.hpp"

namespace clbuf::detail {

namespace {

/// What a thread that needs pinned memory can wait for, and at what total it should.
struct Backlog {
    std::optional<CommandId> oldest;
    std::size_t limit;
};

/// A thread waits for its own queue's transfers a little before the limit. That leaves room for threads that have none,
/// which wait for another queue's only at the limit itself.
Backlog backlog_for_this_thread(Engine& engine, const Engine::Lock& lock) {
    Backlog backlog{.limit = engine.pinned_limit + std::min(lock->pinned_buffer_bytes, unlimited / 2)};
    for (OrderedQueue& queue : lock->queues) {
        queue.poll();
        if (queue.transfers_in_flight() > 0) {
            backlog.oldest = queue.oldest_transfer();
        }
    }
    if (OrderedQueue& own = current_queue(engine); own.transfers_in_flight() > 0) {
        backlog = {own.oldest_transfer(), backlog.limit - engine.pinned_limit / 8};
    }
    return backlog;
}

} // namespace

std::shared_ptr<std::byte> take_pinned(Engine& engine, std::size_t size) {
    for (;;) {
        const auto [pool, backlog] = [&] {
            const Engine::Lock lock(engine);
            return std::pair(lock->pinned, backlog_for_this_thread(engine, lock));
        }();
        try {
            if (auto memory = pool->take(size, backlog.limit)) {
                return memory;
            }
            if (!backlog.oldest) {
                return pool->take(size);
            }
        } catch (const OutOfMemory& error) {
            if (!backlog.oldest) {
                fail<OutOfMemory>("cannot pin {} of host memory: {}", byte_size(size), error.what());
            }
        }
        engine.await(VectorClock(*backlog.oldest));
    }
}

PinnedState::PinnedState(std::shared_ptr<Engine> owner, ValueType item, std::size_t bytes)
    : engine(std::move(owner)), type(item), size(bytes) {
    const Engine::Lock lock(*engine);
    lock->pinned_buffer_bytes += size;
}

PinnedState::~PinnedState() {
    Engine::Lock(*engine, std::nothrow)->pinned_buffer_bytes -= size;
}

} // namespace clbuf::detail

namespace clbuf {

using namespace detail;

PinnedMemory::PinnedMemory(const Context& context, std::size_t size, ValueType type)
    : PinnedMemory(context, size, type, uninitialized) {
    std::ranges::fill(bytes(), std::byte{0});
}

PinnedMemory::PinnedMemory(const Context& context, std::size_t size, ValueType type, Uninitialized) : size_(size) {
    const auto bytes = product(size, type.size);
    if (!bytes) {
        fail("the size of a pinned buffer overflows: {} items of {} bytes", size, type.size);
    }
    state_ = make_driver_object<PinnedState>(Access::state(context)->engine, type, *bytes);
    in_transfer_ = &state_->in_transfer;
    if (*bytes > 0) {
        state_->memory = take_pinned(*state_->engine, *bytes);
        data_ = state_->memory.get();
        size_bytes_ = *bytes;
    }
}

PinnedMemory& PinnedMemory::operator=(PinnedMemory&& other) noexcept {
    if (this != &other) {
        state_ = std::move(other.state_);
        in_transfer_ = std::exchange(other.in_transfer_, nullptr);
        data_ = std::exchange(other.data_, nullptr);
        size_ = std::exchange(other.size_, 0);
        size_bytes_ = std::exchange(other.size_bytes_, 0);
    }
    return *this;
}

void PinnedMemory::wait(bool for_writing) const {
    require_no_fork();
    Engine& engine = *state_->engine;
    const VectorClock conflicts = [&] {
        const Engine::Lock lock(engine, std::nothrow);
        return state_->usage.conflicts(for_writing);
    }();
    engine.await(conflicts);

    const Engine::Lock lock(engine, std::nothrow);
    state_->in_transfer.store(!all_ended(state_->usage.used), std::memory_order_release);
    if (const cl::Event download = std::exchange(state_->download, {}); download() != nullptr) {
        check(status_of(download), "a download", "a pinned buffer");
    }
}

} // namespace clbuf
