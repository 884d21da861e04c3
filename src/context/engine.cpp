#include "context/engine.hpp"

#include "context/storage.hpp"
#include "device/events.hpp"
#include "device/interrupt.hpp"
#include "device/trace.hpp"
#include "os/os.hpp"

namespace clbuf::detail {
namespace {

std::filesystem::path trace_file_for(const ContextOptions& options) {
    const auto file = options.trace_file ? *options.trace_file : os::to_path(environment("CLBUF_TRACE").value_or(""));
    if (file.empty()) {
        return {};
    }
    require_trace_file(file);
    return std::filesystem::absolute(file); // The host may change its folder before the end.
}

} // namespace

void Engine::Lock::require_unreleased() const {
    if (engine_.state_.released) [[unlikely]] {
        fail("the context has been released");
    }
}

Engine::Engine(Device chosen, const cl::Context& context, const cl::CommandQueue& host_queue,
               const ContextOptions& options)
    : device(std::move(chosen)), log(options.log), wait(policy_on(device, options.wait)),
      guard(options.guard ? *options.guard : environment_flag("CLBUF_GUARD").value_or(false)),
      budget(std::min(options.memory_budget.value_or(device.global_memory), device.global_memory)),
      pinned_limit(std::min(options.pinned_limit, unlimited / 2)), builds(options),
      callbacks(log, options.callback_thread), trace_file_(trace_file_for(options)),
      state_{.context = context,
             .service_queue = make_queue(context, device.native, false),
             .queues = QueueSet(host_queue() != nullptr
                                    ? host_queue
                                    : make_queue(context, device.native, options.profile || !trace_file_.empty()))},
      claim_(std::in_place, device), drain_at_exit_([this] { finish_and_trace(); }) {
    if (options.profile && !is_profiling(first_queue().handle())) {
        fail("cannot profile on the adopted queue, which lacks CL_QUEUE_PROFILING_ENABLE");
    }
    state_.pool =
        std::make_unique<Pool>(Pool::Limits{device.base_alignment, budget, device.max_allocation,
                                            options.pooling && environment_flag("CLBUF_POOLING").value_or(true)});
    state_.pinned = make_driver_object<PinnedPool>(context, state_.service_queue, device);
    state_.stager = std::make_unique<Stager>(state_.pinned, options.transfer_threads, wait);
    if (options.profile || !trace_file_.empty()) {
        state_.pool->on_change = [&profiler = state_.profiler.emplace()](const Pool::Counters& now) {
            profiler.add_memory(now.in_use, now.held);
        };
    }
    log(LogLevel::debug, "using device {}: {}; {}, driver {}", device.number, device.description(), device.platform,
        device.driver_version);
}

Engine::~Engine() {
    release();
}

void Engine::await(const VectorClock& commands) noexcept {
    commands.for_each([this](CommandId command) {
        cl::Event event;
        try {
            const Lock lock(*this, std::nothrow);
            event = command.queue->event_after(command.number);
        } catch (const DriverError&) {
            clFinish(command.queue->native()); // This needs no marker.
        }
        if (event() != nullptr) {
            flush_and_await(command.queue->native(), event, wait);
        }
        const Lock lock(*this, std::nothrow);
        command.queue->note_ended(command.number);
    });
}

void Engine::drain(OrderedQueue& queue) {
    const auto [last, is_idle] = [&] {
        const Lock lock(*this);
        return std::pair(queue.last(), (wait == WaitPolicy::automatic || is_interruptible()) && queue.is_idle());
    }();
    // Polling needs a marker, which on an idle queue costs more than it saves.
    if (is_interruptible() && !is_idle) {
        check(await_or_interrupt(mark(queue.native()), device, wait), "waiting for a queue");
    } else {
        detail::drain(queue.native(), is_idle ? WaitPolicy::block : wait);
    }
    const Lock lock(*this, std::nothrow);
    queue.note_ended(last.number);
}

/// There are none once the context has been released.
std::vector<OrderedQueue*> Engine::all_queues() {
    std::vector<OrderedQueue*> queues;
    if (const Lock lock(*this, std::nothrow); !lock->released) {
        std::ranges::transform(lock->queues, std::back_inserter(queues), [](OrderedQueue& queue) { return &queue; });
    }
    return queues;
}

void Engine::finish() {
    for (OrderedQueue* const queue : all_queues()) {
        drain(*queue);
    }
    callbacks.catch_up();
}

void Engine::free(RetiredSlabs retired) noexcept {
    if (!retired.slabs.empty()) {
        await(retired.last_use);
        retired.slabs.clear();
        const Lock lock(*this, std::nothrow);
        lock->pool->note_freed(retired.bytes);
        lock.notify();
    }
}

void Engine::finish_and_trace() noexcept {
    log.absorb("at the end of a context", [this] {
        finish();
        if (!trace_file_.empty() && !traced_.exchange(true)) {
            add_to_trace(trace_file_,
                         [this](std::size_t process) { return trace_events(*Lock(*this)->profiler, device, process); });
        }
    });
}

void Engine::release() noexcept {
    finish_and_trace();
    for (const OrderedQueue* const queue : all_queues()) {
        clFinish(queue->native()); // Callbacks may have added work, and a failed finish may have left some.
    }
    // These wait for the driver as they are destroyed, so they outlive the lock.
    std::vector<std::unique_ptr<Storage::Adopted>> adopted;
    std::unique_ptr<Pool> pool;
    std::shared_ptr<PinnedPool> pinned;
    std::unique_ptr<Stager> stager;

    const Lock lock(*this, std::nothrow);
    if (std::exchange(lock->released, true)) {
        return;
    }
    while (Storage* const buffer = lock->newest_buffer) {
        buffer->detach(lock);
        adopted.push_back(std::move(buffer->adopted));
    }
    std::ranges::for_each(lock->queues, &OrderedQueue::close);
    pool.swap(lock->pool);
    pinned.swap(lock->pinned);
    stager.swap(lock->stager);
    lock->profiler.reset();
    lock->samplers.clear();
    lock->service_queue = cl::CommandQueue();
    lock->context = cl::Context();
    claim_.reset();
}

} // namespace clbuf::detail
