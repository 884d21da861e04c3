#pragma once

#include "memory/crew.hpp"
#include "memory/pinned_pool.hpp"

#include <clbuf/context_options.hpp>

#include <optional>

namespace clbuf::detail {

/// One blocking transfer between ordinary host memory and a device.
struct HostCopy {
    enum class Direction { upload, download };

    Direction direction;
    cl_command_queue queue;
    cl_mem memory;
    std::size_t offset;
    std::byte* host; ///< Only read by an upload.
    std::size_t size;

    /// Enqueues `bytes` of it, from `start` on, with `place` as the host's side.
    cl_int enqueue(std::size_t start, std::size_t bytes, std::byte* place, cl_bool blocking,
                   cl_event* event) const noexcept;
};

/// Speeds up large transfers to a device with memory of its own. A driver copies ordinary memory through a pinned
/// buffer on one thread, far below the link's rate; this does the same on several. Small downloads gain by
/// landing in pinned memory too. Thread-safe.
class Stager {
public:
    Stager(std::shared_ptr<PinnedPool> pinned, const Device& device, const ContextOptions& options);

    /// Whether staging beats the driver's own path.
    bool suits(const HostCopy& copy) const;

    /// Does the whole transfer and returns its status, or nothing if it cannot start now.
    std::optional<cl_int> run(const HostCopy& copy);

private:
    std::optional<cl_int> download_small(const HostCopy& copy);

    std::shared_ptr<PinnedPool> pinned_;
    bool stages_;
    unsigned threads_;
    WaitPolicy wait_;
    std::mutex crew_mutex_;
    std::optional<Crew> crew_;
};

} // namespace clbuf::detail
