#include "algorithm/tuning.hpp"

#include "base/sizes.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace clbuf::detail {
namespace {

constexpr std::size_t never = std::numeric_limits<std::size_t>::max();

Tuning cpu_tuning() {
    return {.group = 1,
            .batch = 4,
            .reduce = {256 * kib, 8},
            .lanes = 128,
            .read_ahead = 4 * kib,
            .scan = {128 * kib, 1},
            .scan_bytes = 1024,
            .uncached_from = 16 * mib,
            .permute = {16 * kib, 8},
            .words_ahead = 128,
            .prefetch_from = mib,
            .histogram = {32 * kib, 4},
            .sort = {16 * kib, 1},
            .sort_group = 1,
            .sort_run = 1,
            .digit_bits = 11,
            .looks_back = false};
}

Tuning gpu_tuning() {
    return {.group = 256,
            .batch = 8,
            .reduce = {4 * kib, 8},
            .lanes = 256,
            .read_ahead = 0,
            .scan = {2 * kib, 8},
            .scan_bytes = 60,
            .uncached_from = never,
            .permute = {kib, 1024},
            .words_ahead = 0,
            .prefetch_from = 0,
            .histogram = {4 * kib, 8},
            .sort = {4 * kib, 4},
            .sort_group = 256,
            .sort_run = 20,
            .digit_bits = 8,
            .looks_back = false};
}

/// NVIDIA's GPUs keep running a group once it has started, so one may wait for another.
Tuning nvidia_tuning() {
    Tuning tuning = gpu_tuning();
    tuning.looks_back = true;
    tuning.scan_bytes = 92;
    return tuning;
}

Tuning choose_tuning(const Device& device) {
    // The tiled kernels need a warp's worth of work-items, and the local memory that OpenCL 1.2 promises.
    const std::size_t largest_group =
        std::bit_floor(std::min(device.max_work_group_size, device.max_work_item_sizes[0]));
    if (device.type == DeviceType::cpu || largest_group < 32 || device.local_memory < 32 * kib) {
        return cpu_tuning();
    }
    Tuning tuning = device.vendor.starts_with("NVIDIA") ? nvidia_tuning() : gpu_tuning();
    tuning.group = tuning.lanes = std::min(tuning.group, largest_group);
    tuning.sort_group = std::min(tuning.sort_group, largest_group);
    // A work-item looks after each digit.
    tuning.digit_bits = std::min<std::size_t>(tuning.digit_bits, std::bit_width(tuning.sort_group) - 1);
    return tuning;
}

struct ChosenTuning {
    explicit ChosenTuning(const Context& context) : tuning(choose_tuning(context.device())) {}
    Tuning tuning;
};

} // namespace

const Tuning& tuning_for(const Context& context) {
    return context.cached<ChosenTuning>().tuning;
}

} // namespace clbuf::detail
