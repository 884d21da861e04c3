#pragma once

#include "context/submitter.hpp"

#include <clbuf/kernel.hpp>

#include <string>

namespace clbuf::detail {

/// The margins of known bytes around a guarded launch's copy of a view.
class Margins {
public:
    /// Needs the lock. `index` is the parameter's.
    Margins(const Device& device, const KernelInfo& kernel, std::size_t index, const RawView& view, bool writable);

    /// Where the view's copy starts in the scratch block, and the size of that block.
    std::size_t start() const noexcept { return width_; }
    std::size_t scratch_size() const noexcept;

    /// Writes the margins. The view's bytes are to be copied in afterwards.
    void paint(Submitter& commands, Block& scratch) const;

    /// Waits for the kernel, and throws OutOfBounds if a margin has changed.
    void inspect(Submitter& commands, Block& scratch) const;

private:
    /// OpenCL's widest fill pattern.
    static constexpr std::size_t period = 128;

    [[noreturn]] void report(std::ptrdiff_t byte) const;

    std::string culprit_;
    const RawView& view_;
    std::size_t width_;
    std::array<std::byte, period> pattern_;
};

} // namespace clbuf::detail
