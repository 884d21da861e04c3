#pragma once

#include <clbuf/native.hpp>

#include <cstddef>
#include <memory>
#include <span>

namespace clbuf {

namespace detail {
class Loan;

/// Ends a loan, and logs any error, since a destructor cannot throw it.
struct EndLoan {
    void operator()(Loan* loan) const noexcept;
};

using LoanHandle = std::unique_ptr<Loan, EndLoan>;
} // namespace detail

/// The untyped base of Mapping.
class RawMapping {
public:
    /// The mapped memory; empty after unmap().
    std::span<std::byte> bytes() const noexcept { return loan_ ? bytes_ : std::span<std::byte>(); }

    /// Ends the mapping now. Unlike the destructor, it throws if the changes could not be written back.
    void unmap();

private:
    friend class RawView;

    detail::LoanHandle loan_;
    std::span<std::byte> bytes_;
};

/// A buffer's values as host memory, until the end of the scope. A contiguous range.
/// Meanwhile, resizing, writing or launching on the buffer is an error, and so is reading it if T is not const.
/// The memory stays valid even if the buffer goes.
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
    std::span<T> span() const&& = delete;
};

/// A buffer lent to raw OpenCL code until the end of the scope. Commands enqueued on queue() meanwhile run after
/// clbuf's earlier work on the buffer and before its later work. Until then, clbuf's own use of it is an error.
class Borrow {
public:
    /// The memory; null for an empty view.
    cl_mem native() const noexcept { return memory_; }
    cl_command_queue queue() const noexcept { return queue_; }

private:
    friend class RawView;

    detail::LoanHandle loan_;
    cl_mem memory_ = nullptr;
    cl_command_queue queue_ = nullptr;
};

} // namespace clbuf
