// The pool and the lock under memory pressure, seen from the driver's side.

#include "faulty_driver.hpp"

#include "memory/bytes.hpp"
#include "support/contexts.hpp"
#include "support/environment.hpp"
#include "support/errors.hpp"

#include <clbuf/clbuf.hpp>

#include <future>

using namespace clbuf;
using test::bytes;
using test::mib;

namespace {

/// Fills a budget of 8 MiB with one slab, and returns two buffers that lie in its middle.
std::array<BufferGPU<int>, 2> scatter(const Context& context) {
    bytes(context, 8 * mib);
    const auto first_half = bytes(context, 4 * mib);
    return {BufferGPU<int>(context, std::vector{1, 2}, {.name = "first"}), BufferGPU<int>(context, std::vector{3})};
}

} // namespace

TEST_CASE("each allocation and each command of a compaction may fail, and no contents are lost") {
    const std::ptrdiff_t at_start = test::live_references();
    for (const test::Call kind : {test::Call::allocation, test::Call::enqueue}) {
        for (const std::size_t budget : {8 * mib, 9 * mib}) {
            bool struck = true;
            for (std::size_t number = 0; struck; ++number) {
                CAPTURE(number);
                const Context context(test::with_shared_memory(false, {.memory_budget = budget, .guard = false}));
                const auto buffers = scatter(context);
                try {
                    const test::Fault fault(kind, number, test::Fault::never);
                    bytes(context, 6 * mib);
                    struck = fault.has_struck();
                } catch (const Error&) {
                    CHECK(context.stats().bytes_in_use == 2 * context.device().base_alignment);
                }
                CHECK(buffers[0].download() == std::vector{1, 2});
                CHECK(buffers[1].download() == std::vector{3});
                CHECK(bytes(context, 7 * mib).count() == 7 * mib);
                CHECK(context.stats().peak_bytes_held <= budget);
            }
        }
    }
    CHECK(test::live_references() == at_start);
}

TEST_CASE("a buffer that the driver will not take back stays in host memory until it does") {
    const Context context({.memory_budget = 8 * mib, .guard = false});
    auto buffers = scatter(context);
    {
        const test::Fault fault(test::Call::allocation, 0, test::Fault::never);
        CHECK_THROWS_AS(bytes(context, 6 * mib), OutOfMemory);
        test::check_throws<OutOfMemory>([&] { buffers[0].fill(0); }, {"'first'", "safe in host memory"});
        buffers[1].release();
    }
    CHECK(buffers[0].download() == std::vector{1, 2});
}

TEST_CASE("no thread holds the context's lock while it waits for the device") {
    const auto as_separate_nvidia = [](Device& device) {
        test::describe_as_nvidia(device);
        device.shares_host_memory = false;
    };
    const std::array<ContextOptions, 3> variants{
        {{}, {.pooling = false}, {.configure = as_separate_nvidia, .transfer_threads = 2}}};
    for (ContextOptions options : variants) {
        options.memory_budget = 8 * mib;
        options.pinned_limit = 4 * mib;
        const Context context(options);
        std::vector<std::future<bool>> probes;
        std::size_t waits_under_the_lock = 0;
        const test::OnWait probe([&] {
            probes.push_back(std::async(std::launch::async, &Context::is_released, &context));
            waits_under_the_lock += probes.back().wait_for(std::chrono::seconds(5)) == std::future_status::timeout;
        });

        auto buffers = scatter(context);
        const QueueScope second_queue(context);
        auto large = bytes(context, 6 * mib);
        large.upload_async(large.download());
        large.view(1, 1).map().unmap();
        for (std::size_t count = 1; count < 100; ++count) {
            large.view(0, count).borrow();
        }
        large.view(1, 9).copy_from(large.view(0, 9));
        large.release();
        context.trim();
        CHECK(buffers[0].download_async().get()[1] == 2);
        context.release();
        CHECK(probes.size() > 10);
        CHECK(waits_under_the_lock == 0);
    }
}

TEST_CASE("no way of choosing a device takes llvmpipe unless it is asked for") {
    const test::ScopedVariable any_device("CLBUF_DEVICE", "");
    const Device llvmpipe = devices(DeviceType::emulator).at(0);
    allow_devices({{llvmpipe.number}});
    CHECK_FALSE(best_device());
    CHECK_FALSE(next_unused_device());
    CHECK_FALSE(find_device([](const Device&) { return true; }));
    CHECK_THROWS_AS(select_devices(), ArgumentError);
    CHECK(best_device(is_better, DeviceType::emulator) == llvmpipe);
    CHECK(select_device({.device = "llvmpipe"}) == llvmpipe);
    allow_devices(std::nullopt);
}
