#pragma once

#include <clbuf/device.hpp>
#include <clbuf/kernel.hpp>

namespace clbuf::detail {

/// A range in the driver's terms.
struct Geometry {
    Range::Sizes global;
    /// All zero when the driver is to choose.
    Range::Sizes group;
};

/// Throws if the group is larger than the driver says that the kernel can run.
void check_kernel_limit(const Range::Sizes& group, const KernelInfo& kernel);

/// Settles the group size and the rounding. Throws if the kernel or the device cannot run them.
Geometry resolve(const Range& range, const KernelInfo& kernel, const Device& device);

} // namespace clbuf::detail
