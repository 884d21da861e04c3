#include "context/submitter.hpp"

#include "context/allocator.hpp"

namespace clbuf::detail {
namespace {

using Eviction = SubBuffers::Eviction;

Eviction eviction_for(const Storage& buffer, const OrderedQueue& queue) noexcept {
    return buffer.block != nullptr ? buffer.block->slab->sub_buffers.due_on(queue) : Eviction::not_due;
}

/// Surplus sub-buffers cost time only where the device keeps up with the host, and then a queue empties in a moment.
bool ends_in_a_moment(const cl::Event& event) {
    return event() == nullptr || poll_for(std::chrono::microseconds(30), [&] { return has_ended(event); });
}

/// Empties the sub-buffer cache of a buffer's slab. Where the driver minds overlaps, only the sub-buffers of commands
/// that have ended can go, so it first waits for this thread's own queue.
void evict_sub_buffers(const Storage& buffer, OrderedQueue& queue, Eviction urgency) {
    Engine& engine = buffer.engine;
    bool evicts = true;
    if (engine.device.quirks.minds_overlaps) {
        if (urgency == Eviction::when_idle) {
            const cl::Event end_of_queue = [&] {
                const Engine::Lock lock(engine);
                return queue.checkpoint();
            }();
            evicts = ends_in_a_moment(end_of_queue);
        }
        if (evicts) {
            engine.drain(queue);
        }
    }
    if (const Engine::Lock lock(engine); buffer.block != nullptr) {
        evicts ? buffer.block->slab->evict_sub_buffers() : buffer.block->slab->sub_buffers.postpone();
    }
}

} // namespace

void check_command(cl_int status, const Label& label) {
    if (status != CL_SUCCESS) [[unlikely]] {
        constexpr std::array actions{"the launch", "an upload", "a download", "a copy", "a fill", "a mapping"};
        throw_driver_error(status, actions.at(static_cast<std::size_t>(label.kind)),
                           label.kind == Label::Kind::kernel ? fmt::format("kernel '{}'", label.name)
                                                             : buffer_title(label.name, label.names_image));
    }
}

/// Whatever the buffers need first involves a wait. So it is done between one attempt at the lock and the next.
Engine::Lock Submitter::lock_when_ready(std::span<Storage* const> buffers) const {
    require_no_fork();
    const auto needs_care = [this](const Storage* buffer) {
        return buffer->block != nullptr &&
               (buffer->block->slab->is_spill() || eviction_for(*buffer, queue_) != Eviction::not_due);
    };
    for (;;) {
        Storage* needy = nullptr;
        Eviction eviction = Eviction::not_due;
        {
            Engine::Lock lock(engine_,
                              [&](const Engine::State&) { return std::ranges::none_of(buffers, &Storage::moving); });
            lock.require_unreleased();
            const auto found = std::ranges::find_if(buffers, needs_care);
            if (found == buffers.end()) [[likely]] {
                return lock;
            }
            needy = *found;
            eviction = eviction_for(*needy, queue_);
        }
        eviction != Eviction::not_due ? evict_sub_buffers(*needy, queue_, eviction) : bring_back(*needy);
    }
}

const cl::Buffer& Submitter::sub_buffer(Place place, std::size_t size) {
    const Block& block = *place.storage->block;
    SubBuffers& cache = block.slab->sub_buffers;
    const std::size_t count = cache.count();
    const cl::Buffer& found = cache.at(block.offset + place.offset, size, lock_->sub_buffers_created);
    if (cache.count() > count) {
        cache.review(queue_, lock_->live_buffers);
    }
    return found;
}

void Submitter::copy(Place to, Place from, std::size_t size, std::string_view name) {
    cl_mem source = handle(*from.storage)();
    cl_mem target = handle(*to.storage)();
    submit({Label::Kind::copy, name, size}, std::array{from.use(false), to.use(true)}, [&](cl_event* event) {
        return clEnqueueCopyBuffer(queue_.native(), source, target, from.offset, to.offset, size, 0, nullptr, event);
    });
}

void Submitter::upload_copy(Place to, std::span<const std::byte> bytes, std::string_view name) {
    const auto kept = std::make_shared<const std::vector<std::byte>>(bytes.begin(), bytes.end());
    cl_mem target = handle(*to.storage)();
    submit({Label::Kind::upload, name, bytes.size()}, std::array{to.use(true)}, [&](cl_event* event) {
        const cl_int status = clEnqueueWriteBuffer(queue_.native(), target, CL_FALSE, to.offset, kept->size(),
                                                   kept->data(), 0, nullptr, event);
        if (status == CL_SUCCESS) {
            queue_.keep_alive(kept);
        }
        return status;
    });
}

void Submitter::record(std::span<const Use> uses, cl::Event event) {
    const bool has_event = event() != nullptr;
    const CommandId command = queue_.issue(std::move(event));
    for (const auto& [usage, writes] : uses) {
        if (writes) {
            usage->written.reset(command);
            usage->used.reset(command);
        } else {
            usage->used.add(command);
        }
    }
    if (lock_->queues.several()) {
        // Another queue may come to wait for this command, and should not have to wait for later ones as well.
        has_event ? check(clFlush(queue_.native()), "clFlush") : void(queue_.checkpoint());
    }
    for (const Use& use : uses) {
        if (OrderedQueue* const exposed_on = use.usage->exposed_on) [[unlikely]] {
            exposed_on->order_after(command);
        }
    }
}

} // namespace clbuf::detail
