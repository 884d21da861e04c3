#pragma once

#include <clbuf/export.hpp>
#include <clbuf/pinned.hpp>

#include <exception>
#include <functional>
#include <memory>
#include <utility>

namespace clbuf {

namespace detail {
struct TransferState;
} // namespace detail

/// A handle to an asynchronous upload or download. Dropping it neither waits nor cancels.
class CLBUF_API Transfer {
public:
    /// Receives null on success, or else the transfer's error.
    using Callback = std::function<void(std::exception_ptr)>;

    /// A transfer that has already ended.
    Transfer() = default;

    /// Whether it has ended, with or without an error.
    bool ready() const;

    /// Waits until it has ended, and throws the transfer's error if it had one.
    void wait() const;

    /// Arranges for `callback` to run once, after the transfer has ended, on the context's callback thread. It may call
    /// into the library. For a transfer of no elements, it runs at once on this thread.
    void on_complete(Callback callback) const;

private:
    friend detail::Access;

    explicit Transfer(std::shared_ptr<detail::TransferState> state) : state_(std::move(state)) {}

    std::shared_ptr<detail::TransferState> state_;
};

/// An asynchronous download that owns its destination.
template <DeviceValue T>
class Download : public Transfer {
public:
    Download(Transfer transfer, PinnedBuffer<T> values) : Transfer(std::move(transfer)), values_(std::move(values)) {}

    /// Waits until the download has ended, and returns the values.
    const PinnedBuffer<T>& get() const& {
        wait();
        return values_;
    }
    PinnedBuffer<T> get() && {
        wait();
        return std::move(values_);
    }

private:
    PinnedBuffer<T> values_;
};

} // namespace clbuf
