#pragma once

#include <clbuf/buffer.hpp>

#include <cstdint>
#include <memory>

namespace clbuf::detail {

/// Bytes of host memory that a kernel may raise, which on NVIDIA spares a small job the 10 µs of a download.
/// OpenCL does not promise that the host sees them. So a flag that is down means nothing, and the caller then
/// downloads.
class HostFlags {
public:
    /// Where the driver has no such memory, or not for so many, they are an empty buffer and stay down.
    HostFlags(const Context& context, std::size_t count);

    /// For a `global uchar*` parameter.
    Buffer& buffer() noexcept { return buffer_; }

    /// Waits for this thread's queue, if there is anything to see. Call it once.
    bool are_all_raised();

private:
    struct Memory;
    struct Spares;

    static BufferGPU<std::uint8_t> lowered(const Context& context, const Memory* memory, std::size_t count);

    std::shared_ptr<Memory> memory_;
    std::size_t count_;
    BufferGPU<std::uint8_t> buffer_;
};

} // namespace clbuf::detail
