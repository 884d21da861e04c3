#include "plain_opencl.hpp"

#include <spdlog/fmt/fmt.h>

#include <numeric>

namespace clbuf::bench {
namespace {

/// Times each call on square images of four floats, beside the plain one.
void time_images(const Context& context, std::size_t side, const Kernel& shift, cl::Kernel& plain_shift) {
    std::vector<float> source(side * side * 4);
    std::iota(source.begin(), source.end(), 0.F);
    std::vector<float> destination(source.size());
    Image in(context, {side, side}, {});
    Image out(context, {side, side}, {});
    BufferGPU<float> buffer(context, source.size());

    const PlainOpenCl plain(context);
    const cl::ImageFormat format(CL_RGBA, CL_FLOAT);
    const cl::Image2D raw_in(plain.context, CL_MEM_READ_WRITE, format, side, side);
    const cl::Image2D raw_out(plain.context, CL_MEM_READ_WRITE, format, side, side);
    const cl::Buffer raw_buffer = plain.buffer(in.size_bytes());
    const cl::Sampler raw_sampler(plain.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
    const std::array<std::size_t, 3> origin{};
    const std::array<std::size_t, 3> all{side, side, 1};

    const auto row = [&](std::string_view work, int calls, const auto& ours, const auto& peer) {
        const auto repeated = [calls](const auto& call, const auto& queue) {
            for (int index = 0; index < calls; ++index) {
                call();
            }
            queue.finish();
        };
        const auto [our_ms, peer_ms] =
            medians_in_turns([&] { repeated(ours, context); }, [&] { repeated(peer, plain.queue); }, {2, 0.03});
        report({.work = fmt::format("image {0}, {1} x {1}", work, side),
                .value = our_ms * 1e3 / calls,
                .unit = "us",
                .peer = "plain call",
                .peer_value = peer_ms * 1e3 / calls,
                .target_speedup = 1 / 1.1});
    };
    row(
        "upload", 1, [&] { in.upload(source); },
        [&] { plain.queue.enqueueWriteImage(raw_in, CL_TRUE, origin, all, 0, 0, source.data()); });
    row(
        "launch", side <= 64 ? 100 : 1,
        [&] {
            shift(Range{side, side}.groups_of(16, 16), in, Sampler{}, out);
        },
        [&] {
            plain_shift.setArg(0, raw_in);
            plain_shift.setArg(1, raw_sampler);
            plain_shift.setArg(2, raw_out);
            plain.queue.enqueueNDRangeKernel(plain_shift, cl::NullRange, {side, side}, {16, 16});
        });
    row(
        "copy to a buffer", 1, [&] { out.copy_to(buffer); },
        [&] { plain.queue.enqueueCopyImageToBuffer(raw_out, raw_buffer, origin, all, 0); });
    row(
        "download", 1, [&] { out.download(destination); },
        [&] { plain.queue.enqueueReadImage(raw_out, CL_TRUE, origin, all, 0, 0, destination.data()); });
    require(destination.front() == source[4 * (side + 1)] && destination.back() == source.back() &&
                out.download<float>() == destination && buffer.download() == destination,
            "the shifted image");
}

void run_images(const Context& context) {
    const Kernel shift = Module::load(context, core_kernels(), "images.cl").kernel("shift");
    cl::Kernel plain_shift = PlainOpenCl(context).kernel("shift", "images.cl");
    for (const std::size_t side : {16, 256, 2048}) {
        if (wanted(fmt::format("image {0} x {0}", side))) {
            time_images(context, side, shift, plain_shift);
        }
    }
}

const Suite image_suite("images", run_images);

} // namespace
} // namespace clbuf::bench
