#pragma once

#include "memory/slab.hpp"

#include <clbuf/device.hpp>

#include <memory>

namespace clbuf::detail {

// These throw OutOfMemory. The first three wait for a command on `queue`, which makes a lazy driver allocate at once,
// so that it fails here and not in some later command.

std::unique_ptr<Slab> make_device_slab(const cl::Context& context, const cl::CommandQueue& queue, const Device& device,
                                       std::size_t size);

/// One image, which counts as `size` bytes.
std::unique_ptr<Slab> make_image_slab(const cl::Context& context, const cl::CommandQueue& queue, const Device& device,
                                      std::size_t size, const ImageLayout& layout);

/// Page-locked host memory, mapped for as long as it lives.
std::unique_ptr<Slab> make_pinned_slab(const cl::Context& context, const cl::CommandQueue& queue, const Device& device,
                                       std::size_t size);

/// Ordinary host memory, for buffers to pass through when the device has no room for their old slab and their new one.
std::unique_ptr<Slab> make_spill_slab(std::size_t size);

} // namespace clbuf::detail
