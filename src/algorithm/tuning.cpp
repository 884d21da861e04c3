#include "algorithm/tuning.hpp"

#include "base/sizes.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace clbuf::detail {
namespace {

constexpr std::size_t never = std::numeric_limits<std::size_t>::max();
constexpr Windows no_windows{never, never, never, 0, 0};

Tuning cpu_tuning() {
    return {.group = 1,
            .batch = 4,
            .reduce = {256 * kib, 8},
            .lanes = 128,
            .read_ahead = 4 * kib,
            .scan = {128 * kib, 1},
            .scan_bytes = 1024,
            .uncached_from = 16 * mib,
            .permute = {64 * kib, 8},
            .elements_ahead = 96,
            .prefetch_from = 4 * mib,
            .scatters_uncached_from = never,
            .windows = no_windows,
            .check = {256 * kib, 8},
            .most_checked_in_place = 128 * kib,
            .histogram = {32 * kib, 4},
            .selection_bits = 16,
            .by_key = {32 * kib, 4},
            .by_key_run = 1024,
            .sort = {16 * kib, 1},
            .sort_group = 1,
            .sort_run = 1,
            .digit_bits = 11,
            .looks_back = false};
}

/// AMD's processors write a part of a cache line to memory without reading the rest.
Tuning amd_cpu_tuning() {
    Tuning tuning = cpu_tuning();
    tuning.scatters_uncached_from = 64 * mib;
    return tuning;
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
            .permute = {512, 1024},
            .elements_ahead = 0,
            .prefetch_from = 0,
            .scatters_uncached_from = never,
            .windows = no_windows,
            .check = {2 * kib, 8},
            .most_checked_in_place = 16 * kib,
            .histogram = {4 * kib, 8},
            .selection_bits = 11,
            .by_key = {2 * kib, 8},
            .by_key_run = 3,
            .sort = {4 * kib, 4},
            .sort_group = 256,
            .sort_run = 20,
            .digit_bits = 8,
            .looks_back = false};
}

/// NVIDIA's GPUs keep running a group once it has started, so one may wait for another.
Tuning nvidia_tuning(const Device& device) {
    Tuning tuning = gpu_tuning();
    tuning.looks_back = true;
    tuning.scan_bytes = 92;
    // OpenCL does not tell the size of the shared cache, but it grows with the memory.
    const std::size_t cache = device.global_memory / 2560;
    tuning.windows = {cache, cache * 3 / 2, std::max(cache / 5, kib), 12, 4 * kib};
    return tuning;
}

Tuning choose_tuning(const Device& device) {
    // The tiled kernels need a warp's worth of work-items, and the local memory that OpenCL 1.2 promises.
    const std::size_t largest_group =
        std::bit_floor(std::min(device.max_work_group_size, device.max_work_item_sizes[0]));
    if (device.type == DeviceType::cpu || largest_group < 32 || device.local_memory < 32 * kib) {
        return device.vendor == "AuthenticAMD" ? amd_cpu_tuning() : cpu_tuning();
    }
    // Not every driver for those GPUs has the atomics that looking back needs.
    const bool is_nvidia = device.vendor.starts_with("NVIDIA") && device.has_extension("cl_khr_int64_base_atomics");
    Tuning tuning = is_nvidia ? nvidia_tuning(device) : gpu_tuning();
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
