#pragma once

#include <clbuf/context.hpp>

#include <cstddef>

namespace clbuf::detail {

/// The tiled kernels need a warp's worth of work-items.
inline constexpr std::size_t smallest_tiled_group = 32;

/// How finely a primitive splits its input among work-groups.
struct Grain {
    std::size_t least_chunk;     ///< Fewer values than this are not worth a group of their own.
    std::size_t chunks_per_unit; ///< The most groups for each compute unit.
};

/// The numbers that fit the primitives to a device. None depends on the input, so each kernel compiles only once.
struct Tuning {
    std::size_t group; ///< The most work-items in a group, a power of two. With 1, kernels take their serial form.
    std::size_t batch; ///< Reads that a work-item starts together.

    Grain reduce;
    std::size_t lanes;      ///< Running totals in a group: `group`, or a power of two when that is 1.
    std::size_t read_ahead; ///< How many bytes ahead to prefetch, or 0 not to.

    Grain scan;              ///< Also for compaction.
    std::size_t scan_bytes;  ///< Bytes of a tile for each work-item.
    std::size_t compact_run; ///< Elements of a tile for each work-item: on a GPU, an odd number below 32.

    Grain gather; ///< Also for scatter.

    Grain histogram;            ///< Also for the selection of ranks.
    std::size_t selection_bits; ///< The most bits of a value that one pass of a selection finds.

    Grain by_key;
    std::size_t by_key_run; ///< Neighbouring elements that a work-item of reduce_by_key walks through at a time.

    Grain sort;
    std::size_t sort_group; ///< The sort has a group size of its own.
    std::size_t sort_run;   ///< The most keys of a tile for each work-item.
    std::size_t digit_bits; ///< The most bits that one pass sorts by.

    /// Whether groups of the sort may wait for those that started before them.
    bool looks_back;

    /// Values of a scan's tile for each work-item. On a GPU an odd number avoids bank conflicts.
    std::size_t scan_run(std::size_t value_size) const { return scan_bytes / value_size | (group > 1 ? 1 : 0); }
};

/// How many 32-bit counts a work-group can keep in local memory. Drivers keep a little of it for themselves.
inline std::size_t tally_capacity(const Device& device) {
    return device.local_memory / 4 * 3 / sizeof(std::uint32_t);
}

/// The tuning for the kind of device that the context has, cut down to that device's limits.
const Tuning& tuning_for(const Context& context);

} // namespace clbuf::detail
