#include "context/allocator.hpp"
#include "context/report.hpp"
#include "device/discovery.hpp"
#include "device/trace.hpp"

namespace clbuf {
namespace {

using namespace detail;

std::shared_ptr<ContextState> make_state(Device device, const cl::Context& handle, const cl::CommandQueue& host_queue,
                                         const ContextOptions& options) {
    auto state = std::make_shared<ContextState>();
    state->engine = make_driver_object<Engine>(std::move(device), handle, host_queue, options);
    return state;
}

/// Waits for pending work, and takes the lock with the profiler up to date.
Engine::Lock lock_profiler(Engine& engine) {
    engine.require_usable();
    engine.finish();
    Engine::Lock lock(engine);
    if (!lock->profiler) {
        fail("this context does not profile; set the option `profile`");
    }
    lock->profiler->collect();
    return lock;
}

} // namespace

Context::Context() : Context(ContextOptions{}) {}

Context::Context(const ContextOptions& options) {
    require_no_fork();
    Device device = select_device(options);
    cl_int status = CL_SUCCESS;
    const auto platform = query<cl_platform_id>(cl::Device(device.native, true), CL_DEVICE_PLATFORM);
    const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                          reinterpret_cast<cl_context_properties>(platform), 0};
    const cl::Context handle(clCreateContext(properties.data(), 1, &device.native, nullptr, nullptr, &status));
    check(status, "clCreateContext", device.name);
    state_ = make_state(std::move(device), handle, {}, options);
}

Context Context::adopt(cl_context context, cl_command_queue queue, const ContextOptions& options) {
    require_no_fork();
    if (context == nullptr || queue == nullptr) {
        fail("cannot adopt a null {}", context == nullptr ? "cl_context" : "cl_command_queue");
    }
    const cl::CommandQueue retained = retain_host_queue(queue, context);
    Device device = accept_device(describe_device(query<cl_device_id>(retained, CL_QUEUE_DEVICE)), options);
    return Context(make_state(std::move(device), cl::Context(context, true), retained, options), std::in_place);
}

const Device& Context::device() const noexcept {
    return state_->engine->device;
}

std::size_t Context::memory_budget() const noexcept {
    return state_->engine->budget;
}

void Context::finish() const {
    state_->engine->require_usable();
    state_->engine->finish();
}

MemoryStats Context::stats() const {
    return memory_stats(Engine::Lock(*state_->engine));
}

MemoryReport Context::memory_report() const {
    return detail::memory_report(Engine::Lock(*state_->engine));
}

Profile Context::profile() const {
    return lock_profiler(*state_->engine)->profiler->summary();
}

void Context::write_trace(const std::filesystem::path& file) const {
    detail::write_trace(file, [this](std::size_t process) {
        return trace_events(*lock_profiler(*state_->engine)->profiler, device(), process);
    });
}

void Context::reset_profile() const {
    lock_profiler(*state_->engine)->profiler->clear();
}

void Context::trim() const {
    finish();
    trim_pool(*state_->engine);
    const std::shared_ptr<PinnedPool> pinned = Engine::Lock(*state_->engine)->pinned;
    pinned->trim();
}

void Context::release() const {
    if (driver_is_gone()) {
        return;
    }
    state_->engine->release();
    decltype(state_->cache) cache;
    const std::lock_guard lock(state_->cache_mutex);
    cache.swap(state_->cache);
}

bool Context::is_released() const {
    require_no_fork();
    return Engine::Lock(*state_->engine, std::nothrow)->released;
}

cl_context Context::native() const {
    return state_->engine->driver_context()();
}

void* Context::find_or_make(std::type_index type, std::shared_ptr<void> (*make)(const Context&)) const {
    state_->engine->require_usable();
    std::unique_lock lock(state_->cache_mutex);
    ContextState::Cached& entry = state_->cache[type];
    lock.unlock();

    // Making one may take a compiler run, and may ask for another.
    const std::lock_guard making(entry.making);
    if (!entry.object) {
        entry.object = make(*this);
    }
    return entry.object.get();
}

} // namespace clbuf
