#pragma once

#include "context/storage.hpp"
#include "device/events.hpp"

#include <span>

namespace clbuf::detail {

/// Once a queue has this many transfers in flight, a caller waits for it, and does not add to Submitter::upload_copy().
inline constexpr std::size_t most_queued_copies = 1024;

/// Throws DriverError, naming the command, unless `status` is CL_SUCCESS.
void check_command(cl_int status, const Label& label);

/// Holds a context's lock for its whole life, and puts commands on this thread's queue, each after those that it
/// conflicts with. No member waits for the device.
class Submitter {
public:
    /// Name every buffer whose memory the commands will use. Before it takes the lock, it waits for those that the pool
    /// is moving. Throws if the context has been released.
    explicit Submitter(Engine& engine, std::span<Storage* const> buffers = {})
        : engine_(engine), queue_(current_queue(engine)), lock_(lock_when_ready(buffers)) {}
    explicit Submitter(Storage& buffer) : Submitter(buffer.engine, std::array{&buffer}) {}
    Submitter(Storage& first, Storage& second) : Submitter(first.engine, std::array{&first, &second}) {}

    Engine& engine() const noexcept { return engine_; }
    const Engine::Lock& lock() const noexcept { return lock_; }
    OrderedQueue& queue() const noexcept { return queue_; }

    // These two are valid as long as this object is. Retain them to use them after that.

    /// The sub-buffer of a buffer's whole capacity, or the driver's object behind an image.
    const cl::Buffer& handle(Storage& buffer) {
        if (buffer.handle() == nullptr) {
            buffer.handle = buffer.adopted ? buffer.adopted->memory
                            : buffer.image ? cl::Buffer(buffer.block->slab->sub_buffers.root(), true)
                                           : sub_buffer({&buffer}, buffer.block->size);
        }
        return buffer.handle;
    }
    /// The sub-buffer of `size` bytes at a place that is aligned.
    const cl::Buffer& sub_buffer(Place place, std::size_t size);

    /// Submits one command. `enqueue(cl_event*)` makes the driver call and returns its status. It is given null unless
    /// an event is needed.
    template <class Enqueue>
    void submit(const Label& label, std::span<const Use> uses, const Enqueue& enqueue, bool needs_event = false) {
        order(uses);
        std::optional<Profiler>& profiler = lock_->profiler;
        const Profiler::Time called = profiler ? Profiler::now() : 0;
        cl::Event event;
        check_command(enqueue(needs_event || profiler || lock_->queues.several() ? &event() : nullptr), label);
        if (profiler) [[unlikely]] {
            profiler->add(label, queue_.index(), called, event);
        }
        record(uses, std::move(event));
    }

    /// Copies `size` bytes, not 0, between places that do not overlap. `name` is for errors and profiles.
    void copy(Place to, Place from, std::size_t size, std::string_view name);
    /// Repeats a pattern over `size` bytes, which is a multiple of the pattern's size and not 0.
    void fill(Place to, std::size_t size, std::span<const std::byte> pattern, std::string_view name);
    /// Uploads a private copy of `bytes`, so that the caller need not wait for the queue.
    void upload_copy(Place to, std::span<const std::byte> bytes, std::string_view name);

    /// Makes the queue's later commands wait for those that conflict with these uses.
    void order(std::span<const Use> uses) {
        for (const auto& [usage, writes] : uses) {
            if (usage->exposed_on != nullptr && usage->exposed_on != &queue_) [[unlikely]] {
                queue_.order_after(usage->exposed_on->issue());
            }
            queue_.order_after(usage->conflicts(writes));
        }
    }

    /// Notes that what was enqueued last made these uses.
    void record(std::span<const Use> uses, cl::Event event = {});

    /// Whether no command that conflicts with a use can still be pending.
    bool is_free_for(Use use) const noexcept {
        return use.usage->exposed_on == nullptr && all_ended(use.usage->conflicts(use.writes));
    }

private:
    Engine::Lock lock_when_ready(std::span<Storage* const> buffers) const;
    void fill_by_driver(Place to, std::size_t size, std::span<const std::byte> pattern, std::string_view name);
    void fill_by_doubling(Place to, std::size_t size, std::span<const std::byte> pattern, std::string_view name);

    Engine& engine_;
    OrderedQueue& queue_;
    Engine::Lock lock_;
};

} // namespace clbuf::detail
