#pragma once

#include "memory/pinned_pool.hpp"
#include "memory/thread_pool.hpp"

#include <clbuf/context_options.hpp>

#include <optional>

namespace clbuf::detail {

/// One transfer between host memory and a device, in the driver's terms.
struct HostCopy {
    enum class Direction { upload, download };

    Direction direction;
    cl_command_queue queue;
    cl_mem memory;
    std::size_t offset;
    std::byte* host; ///< Only read by an upload.
    std::size_t size;

    /// Enqueues the `bytes` of it that begin at byte `start`, with `place` standing in for the host's memory.
    cl_int enqueue(std::size_t start, std::size_t bytes, std::byte* place, cl_bool blocking,
                   cl_event* event) const noexcept;
};

/// Passes blocking transfers through pinned memory, for a device with memory of its own. A driver does that too, but on
/// one thread and far below the link's rate. Thread-safe.
class Stager {
public:
    /// Smaller transfers do not repay the waking of the threads.
    static constexpr std::size_t smallest_relayed = std::size_t{2} << 20U;

    /// Without a number of `threads`, it takes one that suits the host's cores.
    Stager(std::shared_ptr<PinnedPool> pinned, std::optional<unsigned> threads, WaitPolicy wait);

    bool has_threads() const noexcept { return threads_ > 0; }

    // These do a whole transfer and return its status. They return nothing if it cannot start now.

    /// Moves it through a ring of pinned chunks, which several threads fill or empty.
    std::optional<cl_int> relay(const HostCopy& copy);
    /// Downloads into one piece of pinned memory, and copies from there.
    std::optional<cl_int> bounce(const HostCopy& copy);

private:
    std::shared_ptr<PinnedPool> pinned_;
    unsigned threads_;
    WaitPolicy wait_;
    std::mutex workers_mutex_;
    std::optional<ThreadPool> workers_;
};

} // namespace clbuf::detail
