#include "device/queue_set.hpp"

#include "base/text.hpp"

namespace clbuf::detail {

cl::CommandQueue make_queue(const cl::Context& context, cl_device_id device, bool profiling) {
    cl_int status = CL_SUCCESS;
    cl::CommandQueue queue(clCreateCommandQueue(context(), device, profiling ? CL_QUEUE_PROFILING_ENABLE : 0, &status));
    check(status, "clCreateCommandQueue");
    return queue;
}

bool is_profiling(const cl::CommandQueue& queue) {
    return (query<cl_command_queue_properties>(queue, CL_QUEUE_PROPERTIES) & CL_QUEUE_PROFILING_ENABLE) != 0;
}

cl::CommandQueue retain_host_queue(cl_command_queue queue, cl_context context) {
    cl::CommandQueue retained(queue, true);
    if (query<cl_context>(retained, CL_QUEUE_CONTEXT) != context) {
        fail("the cl_command_queue belongs to another cl_context");
    }
    if ((query<cl_command_queue_properties>(retained, CL_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) !=
        0) {
        fail("the cl_command_queue is out-of-order; clbuf needs an in-order queue");
    }
    return retained;
}

QueueSet::QueueSet(cl::CommandQueue first) : first_(&queues_.emplace_back(std::move(first), 0)) {
    first_->users = 1;
}

OrderedQueue& QueueSet::spare() {
    // A queue with work still on it would make its new user wait, but queues must not pile up either.
    constexpr std::size_t most_left_working = 16;
    std::vector<OrderedQueue*> working;
    for (OrderedQueue& queue : queues_) {
        if (queue.users == 0) {
            queue.checkpoint();
            if (queue.is_idle()) {
                return queue;
            }
            working.push_back(&queue);
        }
    }
    if (working.size() >= most_left_working) {
        return *working[times_reused_++ % working.size()];
    }
    const cl::CommandQueue& model = first_->handle();
    const cl::Context context(query<cl_context>(model, CL_QUEUE_CONTEXT), true);
    return queues_.emplace_back(make_queue(context, query<cl_device_id>(model, CL_QUEUE_DEVICE), is_profiling(model)),
                                queues_.size());
}

void QueueSet::add_user(OrderedQueue& queue) {
    if (queue.users == 0) {
        // Commands get no events while there is only one queue. A marker after them lets the new queue wait for them
        // without also waiting for later ones.
        first_->checkpoint();
        ++in_use_;
    }
    ++queue.users;
}

void QueueSet::remove_user(OrderedQueue& queue) noexcept {
    if (--queue.users == 0) {
        --in_use_;
    }
}

} // namespace clbuf::detail
