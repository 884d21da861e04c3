#include "plain_opencl.hpp"

#include <spdlog/fmt/fmt.h>

#include <random>

namespace clbuf::bench {
namespace {

constexpr std::size_t group = 256;

void checked_launch(const Context& context, const Module& module) {
    constexpr int batch = 200;
    const Kernel add = module.kernel("add");
    const BufferGPU<float> first(context, std::vector(group, 1.F));
    const BufferGPU<float> second(context, std::vector(group, 2.F));
    BufferGPU<float> sum(context, group);

    const PlainOpenCl plain(context);
    const cl::Kernel raw = plain.kernel("add");
    const std::array buffers{plain.buffer(sum.size_bytes()), plain.buffer(sum.size_bytes()),
                             plain.buffer(sum.size_bytes())};
    for (const cl::Buffer& buffer : buffers) {
        plain.queue.enqueueFillBuffer(buffer, 1.F, 0, sum.size_bytes());
    }
    const auto [ours, peer] = medians_in_turns(
        [&] {
            for (int index = 0; index < batch; ++index) {
                add(Range{group}.groups_of(group), first, second, sum);
            }
            context.finish();
        },
        [&] {
            for (int index = 0; index < batch; ++index) {
                for (cl_uint argument = 0; argument < buffers.size(); ++argument) {
                    clSetKernelArg(raw(), argument, sizeof(cl_mem), &buffers[argument]());
                }
                clEnqueueNDRangeKernel(plain.queue(), raw(), 1, nullptr, &group, &group, 0, nullptr, nullptr);
            }
            plain.queue.finish();
        },
        {5, 0.08});
    require(sum.download() == std::vector(group, 3.F), "add");
    report({.work = "checked launch, three buffers",
            .value = ours * 1e3 / batch,
            .unit = "us",
            .peer = "raw calls",
            .peer_value = peer * 1e3 / batch});
    report({.work = "the same, over the raw calls", .value = (ours - peer) * 1e3 / batch, .unit = "us", .target = 0.3});
}

void frames(const Context& context, const Module& module, std::size_t vertices) {
    const std::vector<float> input(3 * vertices * 13 / 10, 1.5F);
    std::vector<float> output(input.size());
    const auto sizes = [vertices] {
        return [random = std::mt19937(vertices),
                spread = std::uniform_int_distribution(vertices * 7 / 10, vertices * 13 / 10)]() mutable {
            return 3 * spread(random);
        };
    };
    const Kernel scale = module.kernel("scale");
    BufferGPU<float> points(context, 0, {.element_size = 3});
    const PlainOpenCl plain(context);
    cl::Kernel raw = plain.kernel("scale");

    const auto [ours, peer] = times_in_turns(
        [&, next = sizes()]() mutable {
            const std::size_t count = next();
            points.assign(std::span(input).first(count));
            scale(Range{count}.groups_of(group).rounded_up(), points, count, 2.F);
            points.download(std::span(output).first(count));
            require(output[0] == 3 && output[count - 1] == 3, "a frame");
        },
        [&, next = sizes()]() mutable {
            const std::size_t count = next();
            const cl::Buffer buffer = plain.buffer(count * sizeof(float));
            plain.queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, count * sizeof(float), input.data());
            raw.setArg(0, buffer);
            raw.setArg(1, static_cast<cl_uint>(count));
            raw.setArg(2, 4.F);
            plain.queue.enqueueNDRangeKernel(raw, cl::NullRange, (count + group - 1) / group * group, group);
            plain.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, count * sizeof(float), output.data());
            require(output[0] == 6 && output[count - 1] == 6, "a plain frame");
        },
        {30, 0.04});
    report({.work = fmt::format("frame of {} vertices", vertices),
            .value = quantile(ours, 0.5) * 1e3,
            .unit = "us",
            .peer = "new cl::Buffer",
            .peer_value = quantile(peer, 0.5) * 1e3,
            .target_speedup = on(context, 1, vertices == 1'000'000 ? 2 : 1)});
    report({.work = "the same, 99th percentile",
            .value = quantile(ours, 0.99) * 1e3,
            .unit = "us",
            .peer = "new cl::Buffer",
            .peer_value = quantile(peer, 0.99) * 1e3});
}

/// Scratch buffers of ever new sizes, whose sub-buffers overlap each other in the pool.
void temporaries(const Context& context, const Module& module) {
    constexpr int batch = 100;
    const auto counts = [] {
        return [random = std::mt19937(batch)]() mutable { return group * (1 + random() % 400); };
    };
    const Kernel add = module.kernel("add");
    const BufferGPU<float> ones(context, std::vector(400 * group, 1.F));
    const PlainOpenCl plain(context);
    cl::Kernel raw = plain.kernel("add");
    const cl::Buffer plain_ones = plain.buffer(ones.size_bytes());
    plain.queue.enqueueFillBuffer(plain_ones, 1.F, 0, ones.size_bytes());

    const auto [ours, peer] = medians_in_turns(
        [&, next = counts()]() mutable {
            for (int index = 1; index <= batch; ++index) {
                BufferGPU<float> first(context, next(), uninitialized);
                BufferGPU<float> second(context, next(), uninitialized);
                add(Range{first.count()}.groups_of(group), ones, ones, first);
                add(Range{group}.groups_of(group), first, ones, second);
                require(index < batch || second.view(0, 1).download()[0] == 3, "temporaries");
            }
        },
        [&, next = counts()]() mutable {
            const auto launch = [&](std::size_t count, const cl::Buffer& from, const cl::Buffer& to) {
                raw.setArg(0, from);
                raw.setArg(1, plain_ones);
                raw.setArg(2, to);
                plain.queue.enqueueNDRangeKernel(raw, cl::NullRange, count, group);
            };
            float last = 0;
            for (int index = 1; index <= batch; ++index) {
                const std::size_t count = next();
                const cl::Buffer first = plain.buffer(count * sizeof(float));
                const cl::Buffer second = plain.buffer(next() * sizeof(float));
                launch(count, plain_ones, first);
                launch(group, first, second);
                if (index == batch) {
                    plain.queue.enqueueReadBuffer(second, CL_TRUE, 0, sizeof last, &last);
                }
            }
            require(last == 3, "plain temporaries");
        });
    report({.work = "two temporaries of random sizes, and two launches",
            .value = ours * 1e3 / batch,
            .unit = "us",
            .peer = "new cl::Buffer",
            .peer_value = peer * 1e3 / batch});
}

void run_launches(const Context& context) {
    const Module module = Module::load(context, core_kernels(), "core.cl");
    if (wanted("checked launch")) {
        checked_launch(context, module);
    }
    if (wanted("temporaries")) {
        temporaries(context, module);
    }
    for (const std::size_t vertices : {1000, 10'000, 100'000, 1'000'000}) {
        if (wanted(fmt::format("frame of {} vertices", vertices))) {
            frames(context, module, vertices);
        }
    }
}

const Suite launch_suite("launches", run_launches);

} // namespace
} // namespace clbuf::bench
