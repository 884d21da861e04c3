#pragma once

#include "base/exit.hpp"
#include "base/logger.hpp"
#include "context/build_settings.hpp"
#include "device/callbacks.hpp"
#include "device/profiler.hpp"
#include "device/queue_set.hpp"
#include "device/selection.hpp"
#include "memory/pinned_pool.hpp"
#include "memory/stager.hpp"

#include <clbuf/sampler.hpp>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <new>

namespace clbuf::detail {

struct Storage;

/// The driver's side of a context: its queues, pools and buffers, under one lock.
/// Modules hold this and not the whole ContextState, whose cache holds modules.
///
/// The state is reached only through a Lock, which holds the mutex for its whole life. Nothing waits for the device
/// while a Lock exists, so the members of this class, which do wait, must be called without one.
class Engine {
public:
    /// All that the lock guards.
    struct State {
        cl::Context context;
        /// For the library's own small jobs, which must not wait behind the user's work.
        cl::CommandQueue service_queue;
        QueueSet queues;
        std::optional<Profiler> profiler;
        std::unique_ptr<Pool> pool;
        std::shared_ptr<PinnedPool> pinned;
        std::unique_ptr<Stager> stager;
        /// The driver's samplers, each made when a launch first needs it.
        std::vector<std::pair<Sampler, cl::Sampler>> samplers;
        /// The head of the list of live buffers and images.
        Storage* newest_buffer = nullptr;
        /// While one thread is compacting the pool, how many more bytes the others may take from the driver.
        std::size_t growth_allowance = unlimited;
        /// The memory of live PinnedBuffers, which does not count towards the pinned limit.
        std::size_t pinned_buffer_bytes = 0;
        std::size_t live_buffers = 0;
        std::size_t sub_buffers_created = 0;
        std::size_t bytes_staged = 0;
        std::size_t bytes_moved = 0;
        bool released = false;
    };

    class Lock {
    public:
        /// Throws if the context has been released, or if this process is a forked child.
        explicit Lock(Engine& engine) : Lock((require_no_fork(), engine), std::nothrow) { require_unreleased(); }
        /// For cleaning up, which must also work after the context has been released.
        Lock(Engine& engine, std::nothrow_t) noexcept : engine_(engine), held_(engine.mutex_) {}

        /// Waits for the lock and for `is_ready(state)` to be true. Whoever makes it so must call notify().
        template <std::predicate<State&> Predicate>
        Lock(Engine& engine, const Predicate& is_ready) noexcept : Lock(engine, std::nothrow) {
            engine.changed_.wait(held_, [&] { return is_ready(engine.state_); });
        }

        void notify() const noexcept { engine_.changed_.notify_all(); }
        void require_unreleased() const;

        State* operator->() const noexcept { return &engine_.state_; }

    private:
        Engine& engine_;
        std::unique_lock<std::mutex> held_;
    };

    /// `host_queue` is null unless the context is a host application's.
    Engine(Device chosen, const cl::Context& context, const cl::CommandQueue& host_queue,
           const ContextOptions& options);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine();

    /// Throws if the context has been released, or if this process is a forked child. So do the next two.
    void require_usable() { const Lock lock(*this); }
    cl::Context driver_context() { return Lock(*this)->context; }
    cl::CommandQueue service_queue() { return Lock(*this)->service_queue; }

    /// The queue that calls go to outside any QueueScope. Using it takes the lock.
    OrderedQueue& first_queue() noexcept { return state_.queues.first(); }

    /// Waits until these commands have ended, well or not.
    void await(const VectorClock& commands) noexcept;
    /// Waits for all that is now on one queue.
    void drain(OrderedQueue& queue);
    /// Waits for every queue and then for the completion callbacks.
    void finish();
    /// Waits for the commands on slabs that have left the pool, and gives the slabs back to the driver.
    void free(RetiredSlabs retired) noexcept;
    void release() noexcept;

    const Device device;
    const Logger log;
    const WaitPolicy wait;
    const bool guard;
    const std::size_t budget;
    const std::size_t pinned_limit;
    const BuildSettings builds;
    Callbacks callbacks;
    /// Held by the one thread that is compacting the pool, also while it waits. It is taken before the lock.
    std::mutex compaction;

private:
    std::vector<OrderedQueue*> all_queues();
    void finish_and_trace() noexcept;

    const std::filesystem::path trace_file_;
    std::atomic<bool> traced_{false};
    std::mutex mutex_;
    std::condition_variable changed_;
    State state_;
    std::optional<DeviceClaim> claim_;
    DrainAtExit drain_at_exit_;
};

} // namespace clbuf::detail
