#pragma once

#include <clbuf/detail.hpp>
#include <clbuf/native.hpp>

namespace clbuf {

/// A buffer that is lent to raw OpenCL code until this object is destroyed. Commands enqueued on queue() meanwhile run
/// after clbuf's earlier work on the buffer and before its later work. Until then, using it through clbuf is an error,
/// except to borrow a view that does not overlap this one.
class Borrow {
public:
    /// The sub-buffer of exactly the borrowed bytes. It is null for an empty view.
    cl_mem native() const noexcept { return memory_; }
    /// The queue that the raw commands must go to.
    cl_command_queue queue() const noexcept { return queue_; }

private:
    friend class RawView;

    detail::LoanHandle loan_;
    cl_mem memory_ = nullptr;
    cl_command_queue queue_ = nullptr;
};

} // namespace clbuf
