#pragma once

#include "context/submitter.hpp"

namespace clbuf::detail {

// These move `size` bytes, not 0, and return once the host's memory is free to change. Call them without the lock.
void upload(Place to, const void* host, std::size_t size, std::string_view name);
void download(Place from, void* host, std::size_t size, std::string_view name);

/// A command that the calling thread waits for. It is ordered under the lock and run outside it, and in between it
/// keeps the pool from moving the buffer. Destroy it without the lock.
class BlockingCommand {
public:
    /// Makes the driver call, given whether to block and where to put the event, and returns its status.
    using Enqueue = std::function<cl_int(cl_command_queue, cl_mem, cl_bool blocking, cl_event*)>;

    BlockingCommand(Storage& buffer, const Label& label, bool writes)
        : buffer_(buffer), queue_(current_queue(buffer.engine)), label_(label), use_{&buffer.usage, writes} {}
    BlockingCommand(const BlockingCommand&) = delete;
    BlockingCommand& operator=(const BlockingCommand&) = delete;
    ~BlockingCommand();

    /// Prepares for run().
    void begin(Submitter& commands);
    /// Prepares for run_on_host(), which needs no sub-buffer.
    void begin_on_host(Submitter& commands);

    /// Enqueues the command, and waits until it no longer uses host memory.
    void run(const Enqueue& enqueue);
    /// Does the command's work on this thread.
    void run_on_host(const std::function<void()>& work);

private:
    Storage& buffer_;
    OrderedQueue& queue_;
    Label label_;
    Use use_;
    cl::Buffer memory_;
    /// The queue's last command before this one.
    CommandId before_;
    bool profiles_ = false;
    bool has_begun_ = false;
};

} // namespace clbuf::detail
