#include "kernel/guard.hpp"

#include "buffer/checks.hpp"
#include "context/transfers.hpp"

namespace clbuf::detail {

Margins::Margins(const Device& device, const KernelInfo& kernel, std::size_t index, const RawView& view, bool writable)
    : culprit_(fmt::format("kernel '{}', parameter '{}'", kernel.name, kernel.parameters[index].declaration())),
      view_(view),
      width_(round_up(std::max(16 * kib, 2 * element_bytes(view)), std::max(device.base_alignment, period))) {
    // A stray read of an input gives NaN. An output's margin holds floats near -1, which any arithmetic changes,
    // and they differ by place and by parameter, so that a copy from one margin to another shows too.
    for (std::size_t at = 0; at < period; ++at) {
        const std::size_t varied = at % 4 == 3 ? 0xbf : 0x81 + (at + 7 * index) % 61;
        pattern_[at] = static_cast<std::byte>(writable ? varied : 0xff);
    }
}

std::size_t Margins::scratch_size() const noexcept {
    return 2 * width_ + round_up(view_.size_bytes(), period);
}

void Margins::paint(Submitter& commands, Storage& scratch) const {
    const std::size_t tail = (width_ + view_.size_bytes()) / period * period;
    commands.fill({&scratch}, width_, pattern_, view_.name());
    commands.fill({&scratch, tail}, scratch_size() - tail, pattern_, view_.name());
}

void Margins::inspect(Storage& scratch) const {
    const std::size_t end = width_ + view_.size_bytes();
    std::vector<std::byte> margin(width_);
    // Each is searched outwards from the view.
    download({&scratch, end}, margin.data(), width_, view_.name());
    for (std::size_t at = 0; at < width_; ++at) {
        if (margin[at] != pattern_[(end + at) % period]) {
            report(static_cast<std::ptrdiff_t>(view_.size_bytes() + at));
        }
    }
    download({&scratch}, margin.data(), width_, view_.name());
    for (std::size_t at = width_; at-- > 0;) {
        if (margin[at] != pattern_[at % period]) {
            report(-static_cast<std::ptrdiff_t>(width_ - at));
        }
    }
}

void Margins::report(std::ptrdiff_t byte) const {
    const auto size = static_cast<std::ptrdiff_t>(element_bytes(view_));
    const std::ptrdiff_t element = byte >= 0 ? byte / size : (byte + 1) / size - 1;
    const Storage& storage = storage_of(view_);
    const std::string target = view_.size_bytes() == storage.size
                                   ? storage.title()
                                   : fmt::format("the view from element {} of {}",
                                                 Access::offset_bytes(view_) / storage.element_bytes, storage.title());
    fail<OutOfBounds>("{}: wrote {} of {}, at offset {}; it has {} elements of {} bytes", culprit_,
                      byte >= 0 ? "past the end" : "before the start", target, element, view_.count(), size);
}

} // namespace clbuf::detail
