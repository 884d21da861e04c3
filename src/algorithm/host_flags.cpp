#include "algorithm/host_flags.hpp"

#include "buffer/checks.hpp"

namespace clbuf::detail {
namespace {

constexpr std::size_t most_flags = 4096;

cl::CommandQueue service_queue(const Context& context) {
    Engine& engine = *Access::state(context)->engine;
    const auto lock = engine.enter();
    return engine.service_queue;
}

} // namespace

/// Mapped bytes from the extension cl_nv_create_buffer. `host` is null if the driver refused.
struct HostFlags::Memory {
    explicit Memory(const Context& context) : queue(service_queue(context)) {
        using Create = cl_mem (*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*);
        constexpr cl_bitfield located_on_host = 1;
        auto* const platform = query<cl_platform_id>(cl::Device(context.device().native, true), CL_DEVICE_PLATFORM);
        if (void* const create = clGetExtensionFunctionAddressForPlatform(platform, "clCreateBufferNV")) {
            handle = reinterpret_cast<Create>(create)(context.native(), CL_MEM_READ_WRITE, located_on_host, most_flags,
                                                      nullptr, nullptr);
            host = static_cast<std::uint8_t*>(
                queue.enqueueMapBuffer(handle, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, most_flags));
        }
    }
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;

    ~Memory() {
        if (host != nullptr) {
            queue.enqueueUnmapMemObject(handle, host);
            queue.finish();
        }
    }

    cl::CommandQueue queue;
    cl::Buffer handle;
    std::uint8_t* host = nullptr;
};

/// Flags that no command is using.
struct HostFlags::Spares {
    explicit Spares(const Context& context) : offered(context.device().has_extension("cl_nv_create_buffer")) {}

    std::shared_ptr<Memory> take(const Context& context, std::size_t count) {
        if (!offered || count == 0 || count > most_flags) {
            return nullptr;
        }
        const std::lock_guard lock(mutex);
        if (all.empty()) {
            return make_driver_object<Memory>(context);
        }
        std::shared_ptr<Memory> taken = std::move(all.back());
        all.pop_back();
        return taken;
    }

    const bool offered;
    std::mutex mutex;
    std::vector<std::shared_ptr<Memory>> all;
};

HostFlags::HostFlags(const Context& context, std::size_t count)
    : memory_(context.cached<Spares>().take(context, count)), count_(count),
      buffer_(lowered(context, memory_.get(), count)) {}

BufferGPU<std::uint8_t> HostFlags::lowered(const Context& context, const Memory* memory, std::size_t count) {
    if (memory == nullptr || memory->host == nullptr) {
        return BufferGPU<std::uint8_t>(context);
    }
    std::fill_n(memory->host, count, 0);
    auto buffer = BufferGPU<std::uint8_t>::adopt(context, memory->handle(), {.name = "host flags"});
    // No raw command uses it, so this thread's queue need not wait for the first.
    Storage& storage = storage_of(buffer);
    const auto lock = storage.engine.enter();
    storage.block->usage.exposed_on = nullptr;
    return buffer;
}

bool HostFlags::are_all_raised() {
    if (buffer_.empty()) {
        return false;
    }
    const Context context = buffer_.context();
    Queue::current(context).finish();
    const bool raised = std::count(memory_->host, memory_->host + count_, 0) == 0;
    auto& spares = context.cached<Spares>();
    const std::lock_guard lock(spares.mutex);
    spares.all.push_back(std::move(memory_));
    return raised;
}

} // namespace clbuf::detail
