#include "support/contexts.hpp"
#include "support/errors.hpp"
#include "support/raw_opencl.hpp"

#include <clbuf/clbuf.hpp>

#include <set>
#include <thread>

using namespace clbuf;
using test::Gate;

namespace {

/// Two queues, the first of which is held back until the test opens the gate.
struct TwoQueues {
    Context context{test::with_shared_memory(false, {.guard = false})}; // so that every command is queued
    BufferGPU<int> first{context, std::vector{1}};
    BufferGPU<int> second{context, std::vector{2}};
    PinnedBuffer<int> host{context, 1};
    Queue slow{context};
    Queue fast{context};
    Gate gate{context, (context.finish(), slow)};

    template <class Work>
    auto on(const Queue& queue, const Work& work) {
        const QueueScope scope(queue);
        return work();
    }

    /// Starts a download on the fast queue, and checks that it waits for the gate.
    int held_download(const BufferGPU<int>& buffer) {
        const Transfer transfer = on(fast, [&] { return buffer.download_async(host); });
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        CHECK_FALSE(transfer.ready());
        gate.open();
        return host[0];
    }
};

} // namespace

TEST_CASE_FIXTURE(TwoQueues, "a read waits for another queue's write") {
    on(slow, [&] { first.fill(5); });
    CHECK(held_download(first) == 5);
}

TEST_CASE_FIXTURE(TwoQueues, "a write waits for another queue's read") {
    on(slow, [&] { second.copy_from(first); });
    on(fast, [&] { first.fill(5); });
    CHECK(held_download(first) == 5);
    CHECK(second.download() == std::vector{1});
}

TEST_CASE_FIXTURE(TwoQueues, "a blocking upload does not hide a write that another thread makes meanwhile") {
    const std::vector ones(100'000, 1);
    BufferGPU<int> both(context, ones.size() + 1, uninitialized);
    const Queue third(context);
    Gate upload_gate(context, third);
    std::thread uploader([&] { on(third, [&] { both.view(1, ones.size()).upload(ones); }); });
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    on(slow, [&] { both.view(0, 1).fill(5); });
    upload_gate.open();
    std::thread opener([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        gate.open();
    });
    uploader.join();
    CHECK(on(fast, [&] { return both.view(0, 2).download(); }) == std::vector{5, 1});
    opener.join();
}

TEST_CASE_FIXTURE(TwoQueues, "queues that are dropped with work on them do not pile up") {
    on(slow, [&] { first.fill(5); });
    std::set<cl_command_queue> made;
    for (int job = 0; job < 100; ++job) {
        const QueueScope own(context);
        made.insert(Queue::current(context).native());
        second.copy_from(first);
    }
    CHECK(made.size() == 16);
    CHECK(held_download(second) == 5);
}

TEST_CASE_FIXTURE(TwoQueues, "unrelated work, and a second reader, do not wait") {
    on(slow, [&] { second.copy_from(first); });
    CHECK(on(fast, [&] { return first.download(); }) == std::vector{1});
    on(slow, [&] { BufferGPU<int>(context, 100).fill(3); });
    CHECK(on(fast, [&] { return BufferGPU<int>(context, 100).download(); }) == std::vector(100, 0));
}

TEST_CASE_FIXTURE(TwoQueues, "a freed block is not overwritten while another queue still reads it") {
    on(slow, [&] { second.copy_from(first); });
    first.release();
    std::vector<BufferGPU<int>> reusers;
    for (int index = 0; index < 20; ++index) {
        on(fast, [&] { reusers.emplace_back(context, std::vector{-1}); });
    }
    CHECK(held_download(second) == 1);
}

TEST_CASE_FIXTURE(TwoQueues, "transfers on one pinned buffer keep their order across queues") {
    on(slow, [&] { return first.download_async(host); });
    on(fast, [&] { return second.upload_async(host); });
    CHECK(held_download(second) == 1);
}

TEST_CASE_FIXTURE(TwoQueues, "raw commands on a buffer's own queue are ordered with other queues") {
    on(slow, [&] { first.fill(5); });
    test::raw_fill(first.queue().native(), first.native(), 6, 1);
    CHECK(held_download(first) == 6);
}

TEST_CASE_FIXTURE(TwoQueues, "a borrow orders raw commands on any queue") {
    {
        const Borrow borrowed = first.borrow(slow.native());
        test::raw_fill(borrowed.queue(), borrowed.native(), 7, 1);
        test::check_throws<ArgumentError>([&] { first.resize(9); }, {"borrowed"});
    }
    CHECK(held_download(first) == 7);
}

TEST_CASE("scopes nest, belong to one thread and one context, and queues are reused [threads]") {
    const Context& context = test::shared_context();
    const Queue main = Queue::current(context);
    cl_command_queue used = nullptr;
    {
        const QueueScope outer(context);
        const QueueScope other_context{Context()};
        used = outer.queue().native();
        CHECK(Queue::current(context) == outer.queue());
        CHECK(BufferGPU<int>(context).queue() != main);
        std::jthread([&] { CHECK(Queue::current(context) == main); }).join();
    }
    CHECK(Queue::current(context) == main);
    CHECK(Queue(context).native() == used);
}
