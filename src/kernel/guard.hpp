#pragma once

#include "context/submitter.hpp"

#include <clbuf/kernel.hpp>

#include <string>

namespace clbuf::detail {

/// Guard mode's margins: known bytes on both sides of the copy of a view that a kernel is given.
class Margins {
public:
    /// `index` is that of the view's parameter, and `writable` says whether the kernel may write the view.
    Margins(const Device& device, const KernelInfo& kernel, std::size_t index, const RawView& view, bool writable);

    /// Where the view's copy starts in the scratch memory.
    std::size_t start() const noexcept { return width_; }
    /// The size of the copy with both margins.
    std::size_t scratch_size() const noexcept;

    /// Writes the margins. The view's bytes are to be copied in afterwards.
    void paint(Submitter& commands, Storage& scratch) const;

    /// Waits for the kernel, and throws OutOfBounds if a margin has changed. Call it without the lock.
    void inspect(Storage& scratch) const;

private:
    /// The margins repeat after this many bytes, which is OpenCL's widest fill pattern.
    static constexpr std::size_t period = 128;

    [[noreturn]] void report(std::ptrdiff_t byte) const;

    std::string culprit_;
    const RawView& view_;
    std::size_t width_;
    std::array<std::byte, period> pattern_;
};

} // namespace clbuf::detail
