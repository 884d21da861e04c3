#pragma once

#include <clbuf/buffer.hpp>

namespace clbuf::test {

inline constexpr std::size_t mib = std::size_t{1} << 20U;

inline BufferGPU<char> bytes(const Context& context, std::size_t size, const std::string& name = {}) {
    return {context, size, uninitialized, {.name = name}};
}

/// Sends a context down the paths for NVIDIA's driver, whatever its device.
inline void describe_as_nvidia(Device& device) {
    device.quirks.minds_overlaps = true;
    device.quirks.allocates_on_root_write = true;
}

} // namespace clbuf::test
