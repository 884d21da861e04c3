#include "plain_opencl.hpp"

#include <spdlog/fmt/fmt.h>

#include <chrono>
#include <cmath>
#include <random>

namespace clbuf::bench {
namespace {

void make_fill_free(const Context& context, std::size_t mebibytes) {
    const std::size_t count = (mebibytes << 20U) / sizeof(float);
    const PlainOpenCl plain(context);
    const auto [ours, peer] = medians_in_turns(
        [&] {
            BufferGPU<float>(context, count, uninitialized).fill(1.5F);
            context.finish();
        },
        [&] {
            plain.queue.enqueueFillBuffer(plain.buffer(count * sizeof(float)), 1.5F, 0, count * sizeof(float));
            plain.queue.finish();
        });
    BufferGPU<float> check(context, count, uninitialized);
    check.fill(2.5F);
    require(check.download() == std::vector(count, 2.5F), "fill");
    const bool small = mebibytes == 1;
    report({.work = fmt::format("make, fill and free {} MiB", mebibytes),
            .value = ours * 1e3,
            .unit = "us",
            .peer = "cl::Buffer",
            .peer_value = peer * 1e3,
            .target = small ? on(context, {}, 12) : std::nullopt,
            .target_speedup = small ? std::nullopt : on(context, 6, {})});
}

void take_and_return(const Context& context, std::size_t live_count) {
    // Every other buffer is freed, which leaves the pool full of holes.
    std::vector<BufferGPU<float>> live;
    for (std::size_t index = 0; index < 2 * live_count; ++index) {
        live.emplace_back(context, 1 + index * 37 % 1024, uninitialized);
    }
    for (std::size_t index = 0; index < live.size(); index += 2) {
        live[index].release();
    }
    constexpr std::size_t batch = 10'000;
    const auto work = [&] {
        for (std::size_t index = 0; index < batch; ++index) {
            const BufferGPU<float> buffer(context, 16 + index * 61 % 8192, uninitialized);
        }
    };
    work();
    const std::size_t allocations = context.stats().driver_allocations;
    const double ms = quantile(times_ms(work), 0.5);
    require(context.stats().driver_allocations == allocations, "a warm pool asks the driver for nothing");
    report({.work = fmt::format("take and return, {} live buffers", live_count),
            .value = ms * 1e6 / batch,
            .unit = "ns",
            .target = 150});
}

void held_over_peak(const Device& device, unsigned seed) {
    const Context context({.device = device});
    std::mt19937 random(seed);
    const auto fresh = [&] {
        const double bytes = std::exp2(std::uniform_real_distribution(12.0, 24.0)(random));
        return BufferGPU<std::byte>(context, static_cast<std::size_t>(bytes), uninitialized);
    };
    std::vector<BufferGPU<std::byte>> live;
    std::generate_n(std::back_inserter(live), 200, fresh);
    for (int replacement = 0; replacement < 100'000; ++replacement) {
        auto& replaced = live[random() % live.size()];
        replaced.release();
        replaced = fresh();
    }
    const MemoryStats stats = context.stats();
    report({.work = fmt::format("peak held over peak in use, seed {} ({} slabs)", seed, stats.driver_allocations),
            .value = static_cast<double>(stats.peak_bytes_held) / static_cast<double>(stats.peak_bytes_in_use),
            .unit = "x",
            .target = 1.3});
}

/// The time for each buffer must not grow with their number.
void free_without_pooling(const Device& device, std::size_t count) {
    const Context context({.device = device, .pooling = false});
    std::vector<BufferGPU<float>> live;
    std::generate_n(std::back_inserter(live), count, [&] { return BufferGPU<float>(context, 16, uninitialized); });
    const auto start = std::chrono::steady_clock::now();
    live.clear();
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    report({.work = fmt::format("free one of {} buffers, without pooling", count),
            .value = time.count() / static_cast<double>(count),
            .unit = "us"});
}

void run_pool(const Context& context) {
    make_fill_free(context, 1);
    make_fill_free(context, 256);
    for (const std::size_t live : {0, 1000, 100'000}) {
        take_and_return(context, live);
    }
    for (const unsigned seed : {1, 2, 3}) {
        held_over_peak(context.device(), seed);
    }
    for (const std::size_t count : {10'000, 100'000}) {
        free_without_pooling(context.device(), count);
    }
}

const Suite pool_suite("pool", run_pool);

} // namespace
} // namespace clbuf::bench
