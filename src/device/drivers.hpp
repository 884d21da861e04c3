#pragma once

#include <clbuf/device.hpp>

namespace clbuf::detail {

// The drivers that the core treats specially. docs/architecture.md lists what each one makes us do.

inline bool is_nvidia(const Device& device) {
    return device.platform.starts_with("NVIDIA") || device.vendor.starts_with("NVIDIA");
}

inline bool is_pocl(const Device& device) {
    return device.platform == "Portable Computing Language";
}

} // namespace clbuf::detail
