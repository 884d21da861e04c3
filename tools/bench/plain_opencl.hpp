#pragma once

#include "harness.hpp"

#include <clbuf/clbuf.hpp>

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <utility>

namespace clbuf::bench {

/// The files under tools/bench/cl.
const Sources& core_kernels();

/// The peer: what a program written on OpenCL-CLHPP alone would have, on the same device.
struct PlainOpenCl {
    explicit PlainOpenCl(const Context& ours)
        : context(ours.native(), true), queue(context, cl::Device(ours.device().native, true)) {}

    cl::Kernel kernel(const char* name, const char* file = "core.cl") const {
        return {cl::Program(context, core_kernels().files().at(file), true), name};
    }

    cl::Buffer buffer(std::size_t bytes) const { return {context, CL_MEM_READ_WRITE, bytes}; }

    cl::Context context;
    cl::CommandQueue queue;
};

/// The times of ours and of the peer's, taken in turns so that both meet the same noise. Each waits for its own end.
inline std::pair<std::vector<double>, std::vector<double>>
times_in_turns(const std::function<void()>& ours, const std::function<void()>& peer, Repeats turn = {2, 0.02}) {
    constexpr int turns = 6;
    std::pair<std::vector<double>, std::vector<double>> times;
    for (int index = 0; index < turns; ++index) {
        std::ranges::copy(times_ms(ours, turn), std::back_inserter(times.first));
        std::ranges::copy(times_ms(peer, turn), std::back_inserter(times.second));
    }
    return times;
}

inline std::pair<double, double> medians_in_turns(const std::function<void()>& ours, const std::function<void()>& peer,
                                                  Repeats turn = {2, 0.02}) {
    const auto [our_times, peer_times] = times_in_turns(ours, peer, turn);
    return {quantile(our_times, 0.5), quantile(peer_times, 0.5)};
}

} // namespace clbuf::bench
