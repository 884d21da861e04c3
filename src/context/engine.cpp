#include "context/engine.hpp"

#include "base/unlocked.hpp"
#include "context/storage.hpp"
#include "device/events.hpp"
#include "device/trace.hpp"
#include "memory/slab_sources.hpp"

namespace clbuf::detail {
namespace {

std::filesystem::path trace_file_for(const ContextOptions& options) {
    const auto file =
        options.trace_file ? *options.trace_file : std::filesystem::path(environment("CLBUF_TRACE").value_or(""));
    if (file.empty()) {
        return {};
    }
    require_trace_file(file);
    return std::filesystem::absolute(file); // the host may change its folder before the end
}

} // namespace

Engine::Engine(Device chosen, cl::Context handle, const cl::CommandQueue& host_queue, const ContextOptions& options)
    : device(std::move(chosen)), log(options.log), wait(policy_on(device, options.wait)),
      guard(options.guard ? *options.guard : environment_flag("CLBUF_GUARD").value_or(false)),
      budget(std::min(options.memory_budget.value_or(device.global_memory), device.global_memory)), builds(options),
      trace_file(trace_file_for(options)), callbacks(log, options.callback_thread), context(std::move(handle)),
      service_queue(make_queue(context, device.native, false)),
      profiler(options.profile || !trace_file.empty() ? std::optional(Profiler()) : std::nullopt),
      lanes(host_queue() != nullptr ? host_queue : make_queue(context, device.native, profiler.has_value())),
      pinned(make_driver_object<PinnedPool>(context, service_queue, device)),
      stager(std::in_place, pinned, device, options), claim_(std::in_place, device),
      drain_at_exit_([this] { finish_and_trace(); }) {
    if (options.profile && !is_profiling(lanes.first().queue())) {
        fail("cannot profile on the adopted queue, which lacks CL_QUEUE_PROFILING_ENABLE");
    }
    const auto make_slab = [this](std::size_t size) {
        log(LogLevel::debug, "allocating {} from the driver", byte_size(size));
        try {
            return make_device_slab(context, service_queue, device, size);
        } catch (const OutOfMemory&) {
            pinned->trim(); // it may be the same memory; the pool will try again
            throw;
        }
    };
    pool.emplace(Pool::Limits{device.base_alignment, budget, device.max_allocation, options.pooling}, make_slab);
    if (profiler) {
        pool->on_change = [this](const Pool::Counters& now) { profiler->add_memory(now.in_use, now.held); };
    }
    log(LogLevel::debug, "using device {}: {}; {}, driver {}", device.number, device.description(), device.platform,
        device.driver_version);
}

Engine::~Engine() {
    release();
}

std::unique_lock<std::mutex> Engine::enter() {
    std::unique_lock lock(mutex);
    if (released) [[unlikely]] {
        fail("the context has been released");
    }
    return lock;
}

void Engine::drain_lane(Lane& lane, std::unique_lock<std::mutex>& lock) {
    const std::uint64_t last = lane.last().ticket;
    cl_command_queue queue = lane.native();
    // Polling needs a marker, which on an idle queue costs more than it saves.
    const WaitPolicy policy = wait == WaitPolicy::automatic && lane.is_idle() ? WaitPolicy::block : wait;
    {
        const Unlocked unlocked(lock);
        drain(queue, policy);
    }
    lane.note_ended(last);
    drop_ended_holds();
}

void Engine::finish() {
    std::unique_lock lock(mutex);
    for (std::size_t index = 0; !released && index < lanes.size(); ++index) {
        drain_lane(lanes[index], lock);
    }
    lock.unlock();
    callbacks.catch_up();
}

void Engine::finish_and_trace() noexcept {
    log.absorb("at the end of a context", [this] {
        finish();
        const std::lock_guard lock(mutex);
        if (!trace_file.empty() && !std::exchange(traced_, true)) {
            profiler->collect();
            add_to_trace(trace_file, *profiler, device);
        }
    });
}

void Engine::release() noexcept {
    finish_and_trace();
    const std::lock_guard lock(mutex);
    if (std::exchange(released, true)) {
        return;
    }
    while (newest_buffer != nullptr) {
        newest_buffer->free_memory();
    }
    for (Lane& lane : lanes) {
        // Callbacks may have added work, and a failed finish may have left some.
        lane.close();
    }
    holds_.clear();
    stager.reset();
    pinned.reset();
    pool.reset();
    profiler.reset();
    service_queue = cl::CommandQueue();
    context = cl::Context();
    claim_.reset();
}

void Engine::hold(cl::Event event, std::shared_ptr<std::byte> memory) {
    holds_.emplace_back(std::move(event), std::move(memory));
}

void Engine::drop_ended_holds() noexcept {
    // Commands end roughly in order, so stop after a few that have not: a long backlog then costs nothing.
    constexpr std::size_t patience = 4;
    for (std::size_t index = 0; index < std::min(holds_.size(), patience);) {
        if (has_ended(holds_[index].first)) {
            holds_.erase(holds_.begin() + static_cast<std::ptrdiff_t>(index));
        } else {
            ++index;
        }
    }
}

} // namespace clbuf::detail
