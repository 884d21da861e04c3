#pragma once

#include "context/state.hpp"
#include "device/events.hpp"

#include <span>

namespace clbuf::detail {

/// A block that a command reads, or writes.
struct Touch {
    Block* block;
    bool writes;
};

/// A byte in a block.
struct Place {
    Block* block = nullptr;
    std::size_t offset = 0;

    Place operator+(std::size_t bytes) const noexcept { return {block, offset + bytes}; }

    /// Its address, where the host can reach it, or null.
    std::byte* on_host() const noexcept {
        return block->slab->host != nullptr ? block->slab->host + block->offset + offset : nullptr;
    }
};

/// Holds a context's lock, and puts commands on this thread's queue, each after those that it conflicts with.
class Submitter {
public:
    /// Throws if the context has been released.
    explicit Submitter(Engine& engine) : engine_(engine), lock_(engine.enter()), lane_(current_lane(engine)) {
        engine.sub_buffers.tidy();
    }

    Engine& engine() const noexcept { return engine_; }
    Lane& lane() const noexcept { return lane_; }
    cl_command_queue queue() const noexcept { return lane_.native(); }

    /// Uninitialized memory for the buffer of that name. Throws OutOfMemory, with the largest holders.
    Lease allocate(std::size_t size, std::string_view name);

    /// The sub-buffer of a whole block, good while this object holds the lock.
    cl_mem handle(Block& block) {
        if (block.handle() == nullptr) {
            block.handle = sub_buffer({&block, 0}, block.size);
        }
        return block.handle();
    }
    /// The same, for a command that is enqueued outside the lock.
    cl::Buffer retained_handle(Block& block) { return cl::Buffer(handle(block), true); }
    /// The sub-buffer at an aligned place, good at least while this object holds the lock.
    const cl::Buffer& sub_buffer(Place place, std::size_t size) {
        return engine_.sub_buffers.at(*place.block->slab, place.block->offset + place.offset, size);
    }

    /// Submits a command without waiting. `enqueue(cl_event*)` returns a status, and may be given null.
    template <class Enqueue>
    void submit(const Label& label, std::span<const Touch> touches, const Enqueue& enqueue) {
        order(touches);
        cl::Event event;
        if (engine_.profiler) [[unlikely]] {
            const Profiler::Time called = Profiler::now();
            verify(enqueue(&event()), label);
            engine_.profiler->add(label, lane_.index(), called, event);
        } else {
            verify(enqueue(engine_.lanes.several() ? &event() : nullptr), label);
        }
        record(touches, std::move(event));
    }

    /// Submits a command that uses host memory, and waits until it no longer does. Other threads run meanwhile.
    /// `enqueue(cl_bool blocking, cl_event*)` returns a status.
    void complete(const Label& label, Touch touch, const std::function<cl_int(cl_bool, cl_event*)>& enqueue);

    // These take sizes that are not 0. On return, host memory is free to change.
    void upload(Place to, const void* host, std::size_t size, std::string_view name);
    void download(Place from, void* host, std::size_t size, std::string_view name);
    /// The two must not overlap.
    void copy(Place to, Place from, std::size_t size, std::string_view name);
    /// `size` is a multiple of the pattern's. With a pattern that OpenCL can fill with, the lock is held throughout.
    void fill(Place to, std::size_t size, std::span<const std::byte> pattern, std::string_view name);
    void zero(Place to, std::size_t size, std::string_view name);

    /// Makes the queue's later commands wait for those that conflict with these touches.
    void order(std::span<const Touch> touches) {
        for (const Touch& touch : touches) {
            Usage& usage = touch.block->usage;
            if (usage.exposed_on != nullptr && usage.exposed_on != &lane_) [[unlikely]] {
                lane_.order_after(usage.exposed_on->issue());
            }
            lane_.order_after(touch.writes ? usage.used : usage.written);
        }
    }

    /// Notes that what was enqueued last made these touches.
    void record(std::span<const Touch> touches, cl::Event event = {});

private:
    static void verify(cl_int status, const Label& label) {
        if (status != CL_SUCCESS) [[unlikely]] {
            throw_failure(status, label);
        }
    }
    [[noreturn]] static void throw_failure(cl_int status, const Label& label);

    /// Whether no command that conflicts with the touch can still be pending.
    static bool is_free_for(Touch touch) noexcept;
    /// Does a command's work on this thread, and profiles it.
    void on_host(const Label& label, const std::function<void()>& work);
    void transfer(const Label& label, Place place, std::byte* host);
    void fill_by_driver(Place to, std::size_t size, std::span<const std::byte> pattern, std::string_view name);
    void fill_by_doubling(Place to, std::size_t size, std::span<const std::byte> pattern, std::string_view name);

    Engine& engine_;
    std::unique_lock<std::mutex> lock_;
    Lane& lane_;
};

} // namespace clbuf::detail
