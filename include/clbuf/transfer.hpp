#pragma once

#include <clbuf/native.hpp>

#include <exception>
#include <functional>
#include <memory>

namespace clbuf {

namespace detail {
struct TransferState;
} // namespace detail

/// A handle to an asynchronous upload or download. Dropping it neither waits nor cancels.
class Transfer {
public:
    /// Receives null on success, or else the transfer's error.
    using Callback = std::function<void(std::exception_ptr)>;

    /// A transfer that has already ended.
    Transfer() = default;

    /// Whether it has ended, well or not.
    bool ready() const;

    /// Waits for the end, and throws the transfer's error if it had one.
    void wait() const;

    /// Has `callback` called once after the end, on the context's callback thread. It may call into the library.
    /// For an empty transfer it is called at once.
    void on_complete(Callback callback) const;

private:
    friend detail::Access;

    explicit Transfer(std::shared_ptr<detail::TransferState> state) : state_(std::move(state)) {}

    std::shared_ptr<detail::TransferState> state_;
};

} // namespace clbuf
