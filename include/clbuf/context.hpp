#pragma once

#include <clbuf/context_options.hpp>
#include <clbuf/detail.hpp>
#include <clbuf/export.hpp>
#include <clbuf/memory.hpp>
#include <clbuf/native.hpp>
#include <clbuf/profile.hpp>
#include <clbuf/selection.hpp>

#include <memory>
#include <typeindex>
#include <utility>

namespace clbuf {

namespace detail {
struct ContextState;
} // namespace detail

/// One device with its queues, its memory pools and its live buffers.
/// A Context is a handle: copies share the state, which lives as long as any copy or buffer does.
/// Any thread may use it, but a forked child process may not.
class CLBUF_API Context {
public:
    /// Opens the best allowed device, or the one that CLBUF_DEVICE names.
    Context();
    explicit Context(const ContextOptions& options);

    /// Works inside a host application's OpenCL context, on its in-order queue. Both are retained.
    /// The queue decides the device, so `options.device` and the allow-list do not apply.
    static Context adopt(cl_context context, cl_command_queue queue, const ContextOptions& options = {});

    // There is no moved-from state: a move copies the handle.
    Context(const Context&) = default;
    Context& operator=(const Context&) = default;

    /// The device's facts, including any changes that ContextOptions::configure made.
    const Device& device() const noexcept;

    /// The most device memory that this context will hold, in bytes.
    std::size_t memory_budget() const noexcept;

    /// Waits for all work on all of the context's queues, and for its completion callbacks.
    void finish() const;

    /// The counters of the device pool and the pinned pool.
    MemoryStats stats() const;
    /// The same counters, with the fragmentation and a list of the live buffers.
    MemoryReport memory_report() const;

    // These three need a context that profiles, and first wait for pending work.

    /// Sums up the device time of the commands so far.
    Profile profile() const;
    /// Writes the commands and the memory use so far as Chrome's JSON trace, which opens in Perfetto.
    void write_trace(const std::filesystem::path& file) const;
    /// Forgets all that has been recorded.
    void reset_profile() const;

    /// Waits for pending work, moves live buffers together, and gives idle device and pinned memory back to the driver.
    void trim() const;

    /// Waits for pending work, then frees the queues, the pools, the cache and every buffer's memory.
    /// No other thread may be using the context. Releasing twice is fine; other calls that need the device then throw.
    void release() const;
    bool is_released() const;

    /// The OpenCL context, which is valid until release(). The caller must not release it.
    cl_context native() const;

    /// Returns this context's one object of type T, which is made on first use as `T(context)` and kept until
    /// release(). A T may hold modules and kernels. It must not hold a Context, a Queue or a buffer, because that would
    /// keep the context alive for ever.
    template <class T>
    T& cached() const {
        const auto make = [](const Context& context) -> std::shared_ptr<void> { return std::make_shared<T>(context); };
        return *static_cast<T*>(find_or_make(typeid(T), make));
    }

    /// Whether both are handles to the same state.
    bool operator==(const Context&) const = default;

private:
    friend detail::Access;

    explicit Context(std::shared_ptr<detail::ContextState> state, std::in_place_t) : state_(std::move(state)) {}
    void* find_or_make(std::type_index type, std::shared_ptr<void> (*make)(const Context&)) const;

    std::shared_ptr<detail::ContextState> state_;
};

} // namespace clbuf
