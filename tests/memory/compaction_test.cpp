#include "memory/bytes.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"
#include "support/raw_opencl.hpp"

#include <clbuf/clbuf.hpp>

#include <future>
#include <numeric>
#include <sstream>

using namespace clbuf;
using test::bytes;
using test::check_throws;
using test::mib;

namespace {

/// A budget of 32 MiB that is all in one slab, with a small buffer in its middle. A request for 20 MiB must move that
/// through host memory.
struct SplitSlab {
    explicit SplitSlab(bool shared = false)
        : context(test::with_shared_memory(shared, {.memory_budget = 32 * mib, .guard = false})) {
        bytes(context, 32 * mib);
        const auto first_half = bytes(context, 16 * mib);
        small.assign({1, 2, 3});
        REQUIRE(context.stats().driver_allocations == 1);
    }

    Context context;
    BufferGPU<int> small{context, 0, {.name = "small"}};
};

bool is_still_waiting(const std::future<void>& call) {
    return call.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout;
}

} // namespace

TEST_CASE("a request fits once a stray buffer has moved to a slab of its own") {
    const Context context({.memory_budget = 64 * mib});
    bytes(context, 50 * mib);
    auto work = bytes(context, 25 * mib);
    const BufferGPU<int> stray(context, std::vector{4, 5, 6});
    const auto view = stray.view(1, 2);
    work.release();

    const auto large = bytes(context, 26 * mib);
    CHECK(view.download() == std::vector{5, 6});
    const MemoryStats stats = context.stats();
    CHECK(stats.bytes_moved == 12);
    CHECK(stats.bytes_in_use == 26 * mib + context.device().base_alignment);
    CHECK(stats.peak_bytes_held <= 64 * mib);
}

TEST_CASE("buffers move through host memory when the budget has no room for a second slab") {
    for (const bool shared : {true, false}) {
        SplitSlab split(shared);
        std::vector<int> counting(2 * mib);
        std::iota(counting.begin(), counting.end(), 0);
        const BufferGPU<int> large(split.context, counting);

        CHECK(bytes(split.context, 22 * mib).count() == 22 * mib);
        CHECK(split.small.download() == std::vector{1, 2, 3});
        CHECK(large.download() == counting);
        CHECK(split.context.stats().bytes_moved == 8 * mib + 12);
        CHECK(split.context.stats().peak_bytes_held == 32 * mib);
    }
}

TEST_CASE_FIXTURE(SplitSlab, "a request that cannot fit moves nothing") {
    check_throws<OutOfMemory>([&] { bytes(context, 32 * mib); }, {"budget is 32 MiB", "'small'"});
    CHECK(context.stats().bytes_moved == 0);
}

TEST_CASE("after trim, little more than the live capacity is held, and a second trim moves nothing") {
    const Context context({.guard = false});
    bytes(context, 200 * mib);
    std::vector<BufferGPU<int>> buffers;
    for (int index = 0; index < 600; ++index) {
        buffers.emplace_back(context, index % 50 == 0 ? 4 * mib : std::size_t{1000} * (index % 70 + 1), uninitialized);
        buffers.back().view(0, 2).fill(index);
    }
    const std::size_t peak = context.stats().peak_bytes_in_use;
    std::erase_if(buffers, [index = 0](const auto&) mutable { return index++ % 7 != 0; });

    context.trim();
    const MemoryStats stats = context.stats();
    CHECK(stats.bytes_held <= stats.bytes_in_use + stats.bytes_in_use / 10 + 4 * mib);
    CHECK(stats.peak_bytes_in_use == peak);
    for (int index = 0; index < std::ssize(buffers); ++index) {
        CHECK(buffers[index].view(0, 2).download() == std::vector(2, 7 * index));
    }
    context.trim();
    CHECK(context.stats().bytes_moved == stats.bytes_moved);
}

TEST_CASE_FIXTURE(SplitSlab, "a buffer that the host can reach stays where it is, and is named") {
    const auto check_is_in_the_way = [&](const std::string& reason) {
        check_throws<OutOfMemory>([&] { bytes(context, 20 * mib); }, {"In the way", "'small' (" + reason + ")"});
        context.trim();
        const MemoryReport report = context.memory_report();
        CHECK(report.stats.bytes_moved == 0);
        CHECK(report.buffers.front().fixed_because == reason);
        CHECK((std::ostringstream() << report).str().find("cannot be moved: " + reason) != std::string::npos);
    };
    {
        const auto mapping = small.map();
        check_is_in_the_way("mapped");
    }
    {
        const Borrow borrowed = small.borrow();
        check_is_in_the_way("borrowed");
    }
    cl_mem handle = small.native();
    check_is_in_the_way("exposed by native()");
    test::raw_fill(small.queue().native(), handle, 7, 3);

    small.resize(2);
    CHECK(bytes(context, 20 * mib).count() == 20 * mib);
    CHECK(small.download() == std::vector{7, 7});
}

TEST_CASE("an adopted buffer is never moved") {
    const Context context;
    cl_mem memory = clCreateBuffer(context.native(), CL_MEM_READ_WRITE, 64, nullptr, nullptr);
    const auto adopted = BufferGPU<int>::adopt(context, memory);
    clReleaseMemObject(memory);
    context.trim();
    CHECK(adopted.native() == memory);
    CHECK(context.memory_report().buffers.front().fixed_because == "adopted");
}

TEST_CASE_FIXTURE(SplitSlab, "a move waits for queued commands, and meanwhile holds up nobody [threads]") {
    BufferGPU<int> neighbour(context, std::vector{9});
    const Queue slow(context);
    const QueueScope own(context);
    context.finish();
    test::Gate gate(context, slow);
    const auto [before, after] = [&] {
        const QueueScope scope(slow);
        auto first = small.download_async();
        small.fill(5);
        return std::pair(std::move(first), small.download_async());
    }();

    auto request = std::async(std::launch::async, [&] { bytes(context, 20 * mib); });
    CHECK(is_still_waiting(request));
    CHECK(neighbour.download() == std::vector{9});
    CHECK(BufferGPU<int>(context, 100).download() == std::vector(100, 0));
    gate.open();
    request.get();

    CHECK(context.stats().bytes_moved > 0);
    CHECK(std::ranges::equal(before.get(), std::array{1, 2, 3}));
    CHECK(std::ranges::equal(after.get(), std::array{5, 5, 5}));
    CHECK(small.download() == std::vector{5, 5, 5});
}

TEST_CASE_FIXTURE(SplitSlab, "a buffer does not move during another thread's transfer [threads]") {
    const BufferGPU<int> neighbour(context, std::vector{9});
    const Queue slow(context);
    context.finish();
    test::Gate gate(context, slow);
    auto download = std::async(std::launch::async, [&] {
        const QueueScope scope(slow);
        return small.download();
    });
    const auto is_in_transfer = [](const BufferInfo& buffer) { return buffer.fixed_because == "in transfer"; };
    while (std::ranges::none_of(context.memory_report().buffers, is_in_transfer)) {
        std::this_thread::yield();
    }

    auto request = std::async(std::launch::async, [&] { bytes(context, 20 * mib); });
    CHECK(is_still_waiting(request));
    CHECK(neighbour.download() == std::vector{9});
    CHECK(context.stats().bytes_moved == 0);
    gate.open();
    request.get();
    CHECK(download.get() == std::vector{1, 2, 3});
}
