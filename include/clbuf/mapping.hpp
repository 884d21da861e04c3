#pragma once

#include <clbuf/detail.hpp>
#include <clbuf/export.hpp>

#include <cstddef>
#include <span>

namespace clbuf {

/// A buffer's bytes as host memory, until this object is destroyed. It is the untyped base of Mapping.
class CLBUF_API RawMapping {
public:
    /// The mapped memory, which is empty after unmap(). Write to it only if it was mapped from a writable view.
    std::span<std::byte> bytes() const noexcept { return loan_ ? bytes_ : std::span<std::byte>(); }

    /// Ends the mapping now. Unlike the destructor, it throws if the changes could not be written back.
    void unmap();

private:
    friend class RawView;

    detail::LoanHandle loan_;
    std::span<std::byte> bytes_;
};

/// A buffer's values as host memory, until this object is destroyed. It is a contiguous range.
/// Meanwhile, resizing, writing or launching on the buffer is an error, and so is reading it if T is not const.
/// The memory stays valid even if the buffer is destroyed first.
template <class T>
class Mapping : public RawMapping {
public:
    explicit Mapping(RawMapping mapping) : RawMapping(std::move(mapping)) {}

    T* data() const noexcept { return reinterpret_cast<T*>(bytes().data()); }
    std::size_t size() const noexcept { return bytes().size() / sizeof(T); }
    T* begin() const noexcept { return data(); }
    T* end() const noexcept { return data() + size(); }
    T& operator[](std::size_t index) const noexcept { return data()[index]; }

    std::span<T> span() const& noexcept { return {data(), size()}; }
    /// A temporary mapping would end before its span could be used.
    std::span<T> span() const&& = delete;
};

} // namespace clbuf
