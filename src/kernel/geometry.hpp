#pragma once

#include <clbuf/device.hpp>
#include <clbuf/kernel.hpp>

namespace clbuf::detail {

/// A range in the driver's terms.
struct Geometry {
    Range::Sizes global;
    /// The work-group size, which is all zero when the driver is to choose.
    Range::Sizes group;
};

/// Throws if the group is larger than the driver says that the kernel can run.
void check_kernel_limit(const Range::Sizes& group, const KernelInfo& kernel);

/// Chooses the work-group size and rounds the range. Throws if the kernel or the device cannot run them.
Geometry resolve(const Range& range, const KernelInfo& kernel, const Device& device);

} // namespace clbuf::detail
