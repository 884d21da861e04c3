#pragma once

#include <clbuf/raw_view.hpp>

#include <memory>

namespace clbuf {

/// A mapping whose memory stays valid after unmap(), for a host that cannot take its pointers back, as a scripting
/// language cannot. No other buffer gets that memory until this object is destroyed.
class CLBUF_API LastingMapping {
public:
    /// Maps as RawView::map() does.
    explicit LastingMapping(const RawView& view);

    /// After unmap(), it is unspecified whether these are still the buffer's own bytes.
    std::span<std::byte> bytes() const noexcept { return bytes_; }

    /// Hands the buffer back. Unlike the destructor, it throws if the changes could not be written back.
    void unmap();

private:
    std::shared_ptr<const void> memory_;
    detail::LoanHandle loan_;
    std::span<std::byte> bytes_;
};

} // namespace clbuf
