#pragma once

#include "base/exit.hpp"
#include "base/logger.hpp"
#include "context/build_settings.hpp"
#include "device/callbacks.hpp"
#include "device/lanes.hpp"
#include "device/profiler.hpp"
#include "device/selection.hpp"
#include "memory/pinned_pool.hpp"
#include "memory/stager.hpp"
#include "memory/sub_buffer_keeper.hpp"

#include <clbuf/memory.hpp>

#include <mutex>

namespace clbuf::detail {

struct Storage;

/// The driver's side of a context: its queues and pools, under one lock.
/// Modules hold this and not the whole ContextState, whose cache holds modules.
struct Engine {
    /// `host_queue` is null unless the context is a host application's.
    Engine(Device chosen, cl::Context handle, const cl::CommandQueue& host_queue, const ContextOptions& options);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine();

    /// Takes the lock. Throws if the context has been released.
    std::unique_lock<std::mutex> enter();

    /// Waits for one queue, letting go of the lock meanwhile.
    void drain_lane(Lane& lane, std::unique_lock<std::mutex>& lock);
    /// Waits for every queue and then for the callbacks.
    void finish();
    void release() noexcept;

    // These need the lock.
    MemoryReport report() const;
    MemoryStats stats() const;
    /// Keeps pinned memory alive until a command has ended.
    void hold(cl::Event event, std::shared_ptr<std::byte> memory);
    void drop_ended_holds() noexcept;

    const Device device;
    const Logger log;
    const WaitPolicy wait;
    const bool guard;
    const std::size_t budget;
    const BuildSettings builds;
    const std::filesystem::path trace_file;
    Callbacks callbacks;

    /// Guards all that follows.
    std::mutex mutex;
    bool released = false;
    cl::Context context;
    /// For the library's own small jobs, which must not wait behind the user's work.
    cl::CommandQueue service_queue;
    std::optional<Profiler> profiler;
    Lanes lanes;
    std::size_t live_buffers = 0;
    SubBufferKeeper sub_buffers{lanes, live_buffers};
    std::optional<Pool> pool;
    std::shared_ptr<PinnedPool> pinned;
    std::optional<Stager> stager;
    Storage* newest_buffer = nullptr;
    std::size_t bytes_staged = 0;

private:
    void finish_and_trace() noexcept;

    bool traced_ = false;
    std::deque<std::pair<cl::Event, std::shared_ptr<std::byte>>> holds_;
    std::optional<DeviceClaim> claim_;
    DrainAtExit drain_at_exit_;
};

} // namespace clbuf::detail
