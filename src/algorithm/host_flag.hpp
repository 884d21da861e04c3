#pragma once

#include <clbuf/buffer.hpp>

#include <cstdint>
#include <memory>

namespace clbuf::detail {

/// A byte of host memory that a kernel may raise, which on NVIDIA spares a small job the 10 µs of a download.
/// OpenCL does not promise that the host sees it. So a flag that is down means nothing, and the caller then downloads.
class HostFlag {
public:
    /// Unless it is `wanted` and the driver has such memory, the flag is an empty buffer and stays down.
    HostFlag(const Context& context, bool wanted);

    /// For a `global uchar*` parameter.
    Buffer& buffer() noexcept { return buffer_; }

    /// Waits for this thread's queue, if there is anything to see. Call it once.
    bool is_raised();

private:
    struct Memory;
    struct Spares;

    std::shared_ptr<Memory> memory_;
    BufferGPU<std::uint8_t> buffer_;
};

} // namespace clbuf::detail
