#include "algorithm/tuning.hpp"

#include "base/sizes.hpp"

#include <algorithm>
#include <bit>

namespace clbuf::detail {
namespace {

Tuning cpu_tuning() {
    return {.group = 1,
            .batch = 4,
            .reduce = {256 * kib, 8},
            .lanes = 128,
            .read_ahead = 4 * kib,
            .scan = {128 * kib, 1},
            .scan_bytes = 1024,
            .compact_run = 256,
            .gather = {64 * kib, 8},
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

Tuning gpu_tuning() {
    return {.group = 256,
            .batch = 8,
            .reduce = {4 * kib, 8},
            .lanes = 256,
            .read_ahead = 0,
            .scan = {2 * kib, 8},
            .scan_bytes = 60,
            .compact_run = 23,
            .gather = {512, 1024},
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

Tuning choose_tuning(const Device& device) {
    const std::size_t largest_group =
        std::bit_floor(std::min(device.max_work_group_size, device.max_work_item_sizes[0]));
    // The tiled kernels need the local memory that OpenCL 1.2 promises.
    if (device.type == DeviceType::cpu || largest_group < smallest_tiled_group || device.local_memory < 32 * kib) {
        return cpu_tuning();
    }
    Tuning tuning = gpu_tuning();
    tuning.looks_back = device.quirks.groups_keep_running;
    tuning.group = tuning.lanes = std::min(tuning.group, largest_group);
    tuning.sort_group = std::min(tuning.sort_group, largest_group);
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
