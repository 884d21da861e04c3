#include "plain_opencl.hpp"

#include <spdlog/fmt/fmt.h>

#include <numeric>

namespace clbuf::bench {
namespace {

constexpr std::size_t headline_size = std::size_t{256} << 20U;

std::string size_name(std::size_t bytes) {
    return bytes < 1024          ? fmt::format("{} B", bytes)
           : bytes < (1U << 20U) ? fmt::format("{} KiB", bytes >> 10U)
                                 : fmt::format("{} MiB", bytes >> 20U);
}

/// Times both directions on host memory of either kind. The plain calls get the same memory.
template <class Host>
void both_ways(const Context& context, std::string_view kind, Host source, Host destination,
               std::optional<double> target) {
    std::iota(source.begin(), source.end(), 0U);
    const std::size_t bytes = source.size() * sizeof(std::uint32_t);
    BufferGPU<std::uint32_t> buffer(context, source.size());
    const PlainOpenCl plain(context);
    const cl::Buffer raw = plain.buffer(bytes);
    const Repeats turn{bytes < headline_size ? 3 : 1, 0.01};
    const auto row = [&](std::string_view direction, std::pair<double, double> ms) {
        const bool as_rate = bytes >= (1U << 20U);
        const auto value = [&](double time) { return as_rate ? static_cast<double>(bytes) / time / 1e6 : time * 1e3; };
        report({.work = fmt::format("{} {}, {}", direction, size_name(bytes), kind),
                .value = value(ms.first),
                .unit = as_rate ? "GB/s" : "us",
                .peer = "plain call",
                .peer_value = value(ms.second),
                .target = target,
                .target_speedup = 1 / 1.1});
    };

    row("upload", medians_in_turns(
                      [&] {
                          buffer.upload(source);
                          context.finish();
                      },
                      [&] {
                          plain.queue.enqueueWriteBuffer(raw, CL_TRUE, 0, bytes, source.data());
                          plain.queue.finish();
                      },
                      turn));
    row("download",
        medians_in_turns([&] { buffer.download(destination); },
                         [&] { plain.queue.enqueueReadBuffer(raw, CL_TRUE, 0, bytes, destination.data()); }, turn));
    std::ranges::fill(destination, 0U);
    buffer.download(destination);
    require(std::ranges::equal(source, destination), "a round trip");
}

void run_transfers(const Context& context) {
    using Ordinary = std::vector<std::uint32_t>;
    for (std::size_t bytes = 4; bytes <= 4 * headline_size;
         bytes *= bytes >= (1U << 18U) && bytes < (1U << 24U) ? 2 : 4) {
        if (wanted(fmt::format(" {}, ordinary", size_name(bytes)))) {
            both_ways(context, "ordinary", Ordinary(bytes / 4), Ordinary(bytes / 4),
                      bytes == headline_size ? on(context, {}, 28) : std::nullopt);
        }
    }
    if (wanted(" 256 MiB, pinned")) {
        using Pinned = PinnedBuffer<std::uint32_t>;
        both_ways(context, "pinned", Pinned(context, headline_size / 4), Pinned(context, headline_size / 4),
                  on(context, {}, 52));
    }
}

/// Items that each take an upload, a kernel and a download of about equal length.
void run_stream(const Context& context) {
    constexpr std::size_t count = std::size_t{1} << 23U;
    constexpr std::size_t items = 18;
    struct Stage {
        PinnedBuffer<std::uint32_t> source, result;
        BufferGPU<std::uint32_t> in, out;
    };
    std::vector<Stage> stages;
    for (std::uint32_t index = 0; index < 3; ++index) {
        stages.push_back({{context, count},
                          {context, count},
                          BufferGPU<std::uint32_t>(context, count),
                          BufferGPU<std::uint32_t>(context, count)});
        std::iota(stages.back().source.begin(), stages.back().source.end(), index);
    }
    const Kernel churn = Module::load(context, core_kernels(), "core.cl").kernel("churn");
    std::uint32_t rounds = 1;
    const auto compute = [&](Stage& stage) { churn(Range{count}.groups_of(256), stage.in, stage.out, rounds); };
    const double upload_ms = median_ms(context, [&] { stages[0].in.upload_async(stages[0].source); }, {5, 0});
    while (median_ms(context, [&] { compute(stages[0]); }, {3, 0}) < 0.95 * upload_ms) {
        rounds += rounds / 10 + 1;
    }

    const auto stream_ms = [&](const Queue& uploads, const Queue& kernels, const Queue& downloads) {
        return median_ms(context, [&] {
            for (std::size_t item = 0; item < items; ++item) {
                Stage& stage = stages[item % stages.size()];
                const QueueScope on_uploads(uploads);
                stage.in.upload_async(stage.source);
                const QueueScope on_kernels(kernels);
                compute(stage);
                const QueueScope on_downloads(downloads);
                stage.out.download_async(stage.result);
            }
        });
    };
    const Queue first = Queue::current(context);
    const double serial = stream_ms(first, first, first);
    std::ranges::fill(stages[1].result, 0U);
    const double overlapped = stream_ms(first, Queue(context), Queue(context));
    std::uint32_t expected = stages[1].source[count - 1];
    for (std::uint32_t round = 0; round < rounds; ++round) {
        expected = (expected ^ round) * 1664525U + 1013904223U;
    }
    require(stages[1].result[count - 1] == expected, "the stream");
    report({.work = "stream of 18 x 32 MiB on three queues",
            .value = overlapped,
            .peer = "one queue",
            .peer_value = serial,
            .target_speedup = on(context, {}, 1 / 0.6)});
}

const Suite transfer_suite("transfers", run_transfers);
const Suite stream_suite("stream", run_stream);

} // namespace
} // namespace clbuf::bench
