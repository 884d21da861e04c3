#pragma once

#include "context/submitter.hpp"

#include <clbuf/kernel.hpp>

#include <string>
#include <vector>

namespace clbuf::detail {

/// Guard mode's watch over one view. The kernel is given a copy of it in scratch memory, between two known margins.
class ViewGuard {
public:
    /// `index` is that of the view's parameter, and `writable` says whether the kernel may write the view.
    ViewGuard(const Device& device, const KernelInfo& kernel, std::size_t index, const RawView& view, bool writable,
              Margins margins);

    /// Where the view's copy starts in the scratch memory.
    std::size_t start() const noexcept { return width_; }
    /// The size of the copy with both margins.
    std::size_t scratch_size() const noexcept { return 2 * width_ + view_.size_bytes(); }

    // These two wait for the device, so call them without the lock.

    /// Reads the view, and writes margins that suit its values.
    void prepare(Storage& scratch);
    /// Throws OutOfBounds if the kernel has changed a margin, or a view that it may not write.
    void inspect(Storage& scratch) const;

private:
    /// Throws for a write to this byte, counted from the view's start.
    [[noreturn]] void report(std::ptrdiff_t byte) const;

    std::string culprit_;
    const RawView& view_;
    std::size_t index_;
    bool writable_;
    Margins margins_;
    std::size_t width_;
    std::vector<std::byte> before_;
    std::vector<std::byte> after_;
    /// What the view held. Of a writable one, it may be only the elements at both ends.
    std::vector<std::byte> contents_;
};

} // namespace clbuf::detail
