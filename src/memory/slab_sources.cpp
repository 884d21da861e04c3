#include "memory/slab_sources.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "memory/image_formats.hpp"

#include <clbuf/os.hpp>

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

/// Where the pixels lie, on a driver whose mappings persist. It is null if there are gaps between their rows.
std::byte* address_of_pixels(const cl::CommandQueue& queue, cl_mem image, const ImageLayout& layout) {
    const PixelPlace origin{};
    const PixelPlace size{layout.size.width, layout.size.height, layout.size.depth};
    std::size_t row = 0;
    std::size_t slice = 0;
    cl_int status = CL_SUCCESS;
    void* const pixels = clEnqueueMapImage(queue(), image, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, origin.data(),
                                           size.data(), &row, &slice, 0, nullptr, nullptr, &status);
    check_allocation(status, "clEnqueueMapImage");
    check(clEnqueueUnmapMemObject(queue(), image, pixels, 0, nullptr, nullptr), "clEnqueueUnmapMemObject");
    const bool is_tight = row == size[0] * layout.format.pixel_bytes() && (size[2] == 1 || slice == row * size[1]);
    return is_tight ? static_cast<std::byte*>(pixels) : nullptr;
}

} // namespace

std::unique_ptr<Slab> make_device_slab(const cl::Context& context, const cl::CommandQueue& queue, const Device& device,
                                       std::size_t size) {
    const bool is_host_memory = device.type == DeviceType::cpu && device.shares_host_memory;
    // The second flag makes a driver allocate at once.
    const cl_mem_flags flags =
        CL_MEM_READ_WRITE | (is_host_memory || device.quirks.aborts_on_late_allocation ? CL_MEM_ALLOC_HOST_PTR : 0);
    auto slab = std::make_unique<Slab>(allocate(context, flags, size), size, device);
    if (is_host_memory) {
        const SlabMapping mapping(*slab, queue);
        // With small pages, a CPU device spends much of its time on page faults and address translation.
        os::ask_for_huge_pages(mapping.host(), size);
        slab->host = device.quirks.mappings_persist ? static_cast<std::byte*>(mapping.host()) : nullptr;
    } else {
        // Drivers allocate at the first command, and a shortage must show now, while the pool can still make room.
        // The specification leaves it undefined to use a root alongside its sub-buffers, so no other command does.
        std::size_t created = 0;
        const cl::Buffer target = device.quirks.allocates_on_root_write ? cl::Buffer(slab->sub_buffers.root(), true)
                                                                        : slab->sub_buffers.at(0, size, created);
        const std::byte zero{};
        check_allocation(queue.enqueueWriteBuffer(target, CL_TRUE, 0, 1, &zero), "clEnqueueWriteBuffer");
        check_allocation(queue.finish(), "clFinish");
    }
    return slab;
}

std::unique_ptr<Slab> make_image_slab(const cl::Context& context, const cl::CommandQueue& queue, const Device& device,
                                      std::size_t size, const ImageLayout& layout) {
    const cl_image_format format = native_format(layout.format);
    const cl_image_desc description{.image_type = native_image_type(layout.size.dimensions),
                                    .image_width = layout.size.width,
                                    .image_height = layout.size.height,
                                    .image_depth = layout.size.depth};
    const cl_mem_flags flags =
        CL_MEM_READ_WRITE | (device.quirks.aborts_on_late_allocation ? CL_MEM_ALLOC_HOST_PTR : 0);
    cl_int status = CL_SUCCESS;
    const cl::Buffer image(clCreateImage(context(), flags, &format, &description, nullptr, &status));
    check_allocation(status, "clCreateImage");
    // As with a buffer, a first command makes a shortage show now.
    const std::array<std::byte, 16> pixel{};
    const PixelPlace origin{};
    const PixelPlace one{1, 1, 1};
    check_allocation(clEnqueueWriteImage(queue(), image(), CL_TRUE, origin.data(), one.data(), 0, 0, pixel.data(), 0,
                                         nullptr, nullptr),
                     "clEnqueueWriteImage");
    auto slab = std::make_unique<Slab>(image, size, device);
    slab->image = layout;
    if (device.shares_host_memory && device.quirks.mappings_persist) {
        slab->host = address_of_pixels(queue, image(), layout);
    }
    check_allocation(queue.finish(), "clFinish");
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
