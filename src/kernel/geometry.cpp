#include "kernel/geometry.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

namespace clbuf::detail {
namespace {

/// The default work-group size does not depend on the range's size, because some drivers compile anew for each group
/// size.
Range::Sizes default_group(unsigned dimensions, const KernelInfo& kernel, const Device& device) {
    constexpr std::array<Range::Sizes, 3> usual{{{256, 1, 1}, {32, 8, 1}, {16, 4, 4}}};
    Range::Sizes group = usual.at(dimensions - 1);
    std::size_t room = std::bit_floor(kernel.safe_work_group_size);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        group[axis] = std::min({group[axis], room, std::bit_floor(device.max_work_item_sizes[axis])});
        room /= group[axis];
    }
    return group;
}

/// The largest safe group that divides an exact range, taking the first axis first.
Range::Sizes dividing_group(const Range::Sizes& size, const KernelInfo& kernel, const Device& device) {
    Range::Sizes group{};
    std::size_t room = kernel.safe_work_group_size;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        group[axis] = std::min({size[axis], room, device.max_work_item_sizes[axis]});
        while (size[axis] % group[axis] != 0) {
            --group[axis];
        }
        room /= group[axis];
    }
    return group;
}

void check_group(const Range::Sizes& group, const Range& range, const KernelInfo& kernel, const Device& device) {
    if (kernel.required_group[0] != 0 && group != kernel.required_group) {
        fail("kernel '{}' requires work-groups of {}, not {}", kernel.name, joined(kernel.required_group, " x "),
             joined(group, " x "));
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (group[axis] > (axis < range.dimensions() ? device.max_work_item_sizes[axis] : 1)) {
            fail("kernel '{}': work-groups of {} do not suit a {}-dimensional range on a device whose limits are {}",
                 kernel.name, joined(group, " x "), range.dimensions(), joined(device.max_work_item_sizes, " x "));
        }
    }
    // NVIDIA reports a limit of 256 for kernels that run with 1024, so the kernel's own limit is left to the driver.
    if (group[0] * group[1] * group[2] > device.max_work_group_size) {
        check_kernel_limit(group, kernel);
    }
}

} // namespace

void check_kernel_limit(const Range::Sizes& group, const KernelInfo& kernel) {
    if (const std::size_t size = group[0] * group[1] * group[2]; size > kernel.max_work_group_size) {
        fail("kernel '{}' allows {} work-items in a group on this device, not {}", kernel.name,
             kernel.max_work_group_size, size);
    }
}

Geometry resolve(const Range& range, const KernelInfo& kernel, const Device& device) {
    Geometry geometry{range.size(), range.group()[0] != 0 ? range.group() : kernel.required_group};
    if (geometry.group[0] == 0 && range.rounds_up()) {
        geometry.group = default_group(range.dimensions(), kernel, device);
    } else if (geometry.group[0] == 0 && kernel.safe_work_group_size < kernel.max_work_group_size && !range.empty()) {
        geometry.group = dividing_group(range.size(), kernel, device);
    }
    if (const std::size_t limit = std::min(kernel.max_work_group_size, device.max_work_item_sizes[0]);
        range.shrinks_groups() && geometry.group[0] > limit) {
        geometry.group[0] = std::gcd(geometry.group[0], std::bit_floor(limit));
    }
    if (geometry.group[0] != 0) {
        check_group(geometry.group, range, kernel, device);
    }
    for (std::size_t axis = 0; axis < range.dimensions() && !range.empty(); ++axis) {
        std::size_t& size = geometry.global[axis];
        const std::size_t group = geometry.group[axis];
        // Sizes this large come from a subtraction that wrapped around.
        if (!fits(range.offset()[axis], size, std::numeric_limits<std::ptrdiff_t>::max())) {
            fail("kernel '{}': {} work-items from offset {} are too many", kernel.name, size, range.offset()[axis]);
        }
        if (const std::size_t excess = group > 1 ? size % group : 0; excess != 0) {
            if (!range.rounds_up()) {
                fail("kernel '{}': {} work-items are not whole groups of {}; use rounded_up() if the kernel checks its "
                     "bounds",
                     kernel.name, size, group);
            }
            size += group - excess;
        }
    }
    return geometry;
}

} // namespace clbuf::detail
