#pragma once

#include "memory/slab.hpp"

#include <clbuf/device.hpp>

#include <memory>

namespace clbuf::detail {

// Both allocate at once, through `queue`, so that a lazy driver fails here and not in some later command.
// Both throw OutOfMemory.

std::unique_ptr<Slab> make_device_slab(const cl::Context& context, const cl::CommandQueue& queue, const Device& device,
                                       std::size_t size);

/// Page-locked host memory, mapped for as long as it lives.
std::unique_ptr<Slab> make_pinned_slab(const cl::Context& context, const cl::CommandQueue& queue, const Device& device,
                                       std::size_t size);

} // namespace clbuf::detail
