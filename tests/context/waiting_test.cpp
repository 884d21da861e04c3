// One thread is made to wait behind a gate. The test's own thread must then still get its work done.

#include "memory/bytes.hpp"
#include "support/contexts.hpp"
#include "support/raw_opencl.hpp"

#include <clbuf/clbuf.hpp>

#include <future>
#include <numeric>

using namespace clbuf;
using test::bytes;
using test::mib;

namespace {

/// Runs `waits` on another thread, whose queue is held back until `meanwhile` has run on this one.
void while_another_thread_waits(const Context& context, const std::function<void()>& waits,
                                const std::function<void()>& meanwhile) {
    const Queue slow(context);
    const QueueScope own(context);
    context.finish();
    std::future<void> other;
    test::Gate gate(context, slow);
    other = std::async(std::launch::async, [&] {
        const QueueScope scope(slow);
        waits();
    });
    CHECK(other.wait_for(std::chrono::milliseconds(300)) == std::future_status::timeout);
    meanwhile();
    gate.open();
    other.get();
}

void check_holds_up_nobody(const ContextOptions& options, const std::function<void(const Context&)>& waits) {
    const Context context(options);
    BufferGPU<int> values(context, 100);
    values.upload_async(std::vector(100, 0));
    while_another_thread_waits(
        context, [&] { waits(context); },
        [&] {
            values.upload_async(std::vector(100, 3));
            CHECK(values.download() == std::vector(100, 3));
            CHECK(context.stats().live_buffers >= 1);
        });
}

} // namespace

TEST_CASE("a thread that waits for room in the budget holds up no other [threads]") {
    const Context context(test::with_shared_memory(false, {.memory_budget = 64 * mib, .guard = false}));
    auto old = bytes(context, 40 * mib);
    const auto allocate = [&] {
        old.fill(1);
        old.release();
        bytes(context, 48 * mib);
    };
    while_another_thread_waits(context, allocate,
                               [&] { CHECK(BufferGPU<int>(context, 100).download() == std::vector(100, 0)); });
}

TEST_CASE("a thread that frees a buffer without pooling holds up no other [threads]") {
    check_holds_up_nobody({.guard = false, .pooling = false},
                          [](const Context& context) { bytes(context, mib).fill(1); });
}

TEST_CASE("a thread that waits to evict sub-buffers holds up no other [threads]") {
    check_holds_up_nobody({.configure = test::describe_as_nvidia, .guard = false}, [](const Context& context) {
        auto values = bytes(context, 200 * context.device().base_alignment);
        for (std::size_t count = 1; count < 100; ++count) {
            values.view(0, count).borrow();
        }
    });
}

TEST_CASE("a producer waits at the pinned limit, and holds up no other thread [threads]") {
    constexpr std::size_t limit = 16 * mib;
    const std::vector<char> item(mib, 1);
    std::function<void(BufferGPU<char>&)> produce;
    SUBCASE("uploads") {
        produce = [&](BufferGPU<char>& buffer) { buffer.upload_async(item); };
    }
    SUBCASE("uploads from pinned buffers that are dropped") {
        produce = [](BufferGPU<char>& buffer) { buffer.upload_async(PinnedBuffer<char>(buffer.context(), mib)); };
    }
    SUBCASE("downloads that are dropped") {
        produce = [](BufferGPU<char>& buffer) { buffer.download_async(); };
    }
    check_holds_up_nobody({.pinned_limit = limit, .guard = false}, [&](const Context& context) {
        auto buffer = bytes(context, mib);
        for (int round = 0; round < 100; ++round) {
            produce(buffer);
            CHECK(context.stats().pinned_bytes_held <= limit);
        }
    });
}

TEST_CASE("one upload larger than the pinned limit keeps to it, and the application's pinned buffers come on top") {
    CHECK(ContextOptions().pinned_limit == 256 * mib);
    const Context context({.pinned_limit = 8 * mib, .guard = false, .transfer_threads = 0});
    std::vector<int> counting(6 * mib + 1);
    std::iota(counting.begin(), counting.end(), 0);
    BufferGPU<int> values(context, counting.size(), uninitialized);
    values.upload_async(counting).wait();
    CHECK(context.stats().pinned_bytes_held <= 8 * mib);
    CHECK(values.download() == counting);

    const PinnedBuffer<int> own(context, counting.size());
    auto item = bytes(context, mib);
    const test::Gate gate(context, Queue::current(context));
    values.upload_async(own);
    CHECK_FALSE(item.upload_async(std::vector<char>(mib)).ready());
}
