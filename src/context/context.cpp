#include "context/state.hpp"
#include "device/discovery.hpp"
#include "device/trace.hpp"

namespace clbuf {
namespace {

using namespace detail;

std::shared_ptr<ContextState> make_state(Device device, cl::Context handle, const cl::CommandQueue& host_queue,
                                         const ContextOptions& options) {
    auto state = std::make_shared<ContextState>();
    state->engine = make_driver_object<Engine>(std::move(device), std::move(handle), host_queue, options);
    return state;
}

/// Waits for pending work, and takes the lock with the profiler up to date.
std::unique_lock<std::mutex> enter_profiler(Engine& engine) {
    engine.finish();
    auto lock = engine.enter();
    if (!engine.profiler) {
        fail("this context does not profile; set the option `profile`");
    }
    engine.profiler->collect();
    return lock;
}

} // namespace

Context::Context() : Context(ContextOptions{}) {}

Context::Context(const ContextOptions& options) {
    Device device = select_device(options);
    cl_int status = CL_SUCCESS;
    const auto platform = query<cl_platform_id>(cl::Device(device.native, true), CL_DEVICE_PLATFORM);
    const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                          reinterpret_cast<cl_context_properties>(platform), 0};
    cl::Context handle(clCreateContext(properties.data(), 1, &device.native, nullptr, nullptr, &status));
    check(status, "clCreateContext", device.name);
    state_ = make_state(std::move(device), std::move(handle), {}, options);
}

Context Context::adopt(cl_context context, cl_command_queue queue, const ContextOptions& options) {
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
    state_->engine->enter().unlock();
    state_->engine->finish();
}

MemoryStats Context::stats() const {
    const auto lock = state_->engine->enter();
    return state_->engine->stats();
}

MemoryReport Context::memory_report() const {
    const auto lock = state_->engine->enter();
    return state_->engine->report();
}

Profile Context::profile() const {
    const auto lock = enter_profiler(*state_->engine);
    return state_->engine->profiler->summary();
}

void Context::write_trace(const std::filesystem::path& file) const {
    const auto lock = enter_profiler(*state_->engine);
    detail::write_trace(file, *state_->engine->profiler, device());
}

void Context::reset_profile() const {
    const auto lock = enter_profiler(*state_->engine);
    state_->engine->profiler->clear();
}

void Context::trim() const {
    finish();
    const auto lock = state_->engine->enter();
    state_->engine->pool->trim();
    state_->engine->pinned->trim();
}

void Context::release() const {
    if (process_is_exiting()) {
        return;
    }
    state_->engine->release();
    decltype(state_->cache) cache;
    const std::lock_guard lock(state_->cache_mutex);
    cache.swap(state_->cache);
}

bool Context::is_released() const {
    const std::lock_guard lock(state_->engine->mutex);
    return state_->engine->released;
}

cl_context Context::native() const {
    const auto lock = state_->engine->enter();
    return state_->engine->context();
}

void* Context::find_or_make(std::type_index type, std::shared_ptr<void> (*make)(const Context&)) const {
    state_->engine->enter().unlock();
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
