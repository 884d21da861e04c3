#include "memory/slab_sources.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "device/drivers.hpp"

#include <sys/mman.h>

namespace clbuf::detail {
namespace {

void check_allocation(cl_int status, std::string_view call) {
    if (is_out_of_memory(status) || status == CL_INVALID_BUFFER_SIZE || status == CL_MAP_FAILURE) {
        fail<OutOfMemory>("{} failed: {}", call, error_name(status));
    }
    check(status, call);
}

cl::Buffer allocate(const cl::Context& context, cl_mem_flags flags, std::size_t size) {
    cl_int status = CL_SUCCESS;
    cl::Buffer root(context, flags, size, nullptr, &status);
    check_allocation(status, "clCreateBuffer");
    return root;
}

/// A whole slab, mapped through a sub-buffer.
class SlabMapping {
public:
    SlabMapping(Slab& slab, cl::CommandQueue queue) : queue_(std::move(queue)) {
        std::size_t created = 0;
        mapped_ = slab.sub_buffers.at(0, slab.size, created);
        cl_int status = CL_SUCCESS;
        host_ = queue_.enqueueMapBuffer(mapped_, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, slab.size, nullptr,
                                        nullptr, &status);
        check_allocation(status, "clEnqueueMapBuffer");
    }
    SlabMapping(const SlabMapping&) = delete;
    SlabMapping& operator=(const SlabMapping&) = delete;

    ~SlabMapping() {
        queue_.enqueueUnmapMemObject(mapped_, host_);
        queue_.finish();
    }

    void* host() const noexcept { return host_; }

private:
    cl::CommandQueue queue_;
    cl::Buffer mapped_;
    void* host_ = nullptr;
};

class PinnedSlab final : public Slab {
public:
    PinnedSlab(cl::Buffer root, std::size_t bytes, const Device& device, const cl::CommandQueue& queue)
        : Slab(std::move(root), bytes, device), mapping_(*this, queue) {
        host = static_cast<std::byte*>(mapping_.host());
    }

private:
    SlabMapping mapping_;
};

class SpillSlab final : public Slab {
public:
    explicit SpillSlab(std::size_t bytes) : Slab({}, bytes, {}), memory_(new (std::nothrow) std::byte[bytes]) {
        if ((host = memory_.get()) == nullptr) {
            fail<OutOfMemory>("the host has no room for the {} of buffers that would have to move", byte_size(bytes));
        }
    }

private:
    std::unique_ptr<std::byte[]> memory_;
};

/// With small pages, a CPU device spends much of its time on page faults and address translation.
void ask_for_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = 2 * mib;
    if (std::align(huge_page, huge_page, memory, size) != nullptr) {
        madvise(memory, size - size % huge_page, MADV_HUGEPAGE);
    }
#endif
}

} // namespace

std::unique_ptr<Slab> make_device_slab(const cl::Context& context, const cl::CommandQueue& queue, const Device& device,
                                       std::size_t size) {
    // Without the second flag, PoCL allocates at the first command, and aborts the process if that fails.
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (device.type == DeviceType::cpu ? CL_MEM_ALLOC_HOST_PTR : 0);
    auto slab = std::make_unique<Slab>(allocate(context, flags, size), size, device);
    if (device.type == DeviceType::cpu && device.shares_host_memory) {
        void* const mapped = SlabMapping(*slab, queue).host();
        ask_for_huge_pages(mapped, size);
        // OpenCL does not promise it, but PoCL's kernels use the very memory that a mapping shows, mapped or not.
        slab->host = is_pocl(device) ? static_cast<std::byte*>(mapped) : nullptr;
    } else {
        const std::byte zero{};
        // The one command that names a root: a write to a sub-buffer does not make NVIDIA's driver allocate it.
        check_allocation(
            clEnqueueWriteBuffer(queue(), slab->sub_buffers.root(), CL_TRUE, 0, 1, &zero, 0, nullptr, nullptr),
            "clEnqueueWriteBuffer");
        check_allocation(queue.finish(), "clFinish");
    }
    return slab;
}

std::unique_ptr<Slab> make_pinned_slab(const cl::Context& context, const cl::CommandQueue& queue, const Device& device,
                                       std::size_t size) {
    return std::make_unique<PinnedSlab>(allocate(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size), size,
                                        device, queue);
}

std::unique_ptr<Slab> make_spill_slab(std::size_t size) {
    return std::make_unique<SpillSlab>(size);
}

} // namespace clbuf::detail
