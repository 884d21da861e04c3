#pragma once

#include <clbuf/context.hpp>

#include <cstddef>

namespace clbuf::detail {

/// How a primitive deals its input out to work-groups.
struct Grain {
    std::size_t least_chunk;     ///< Fewer values than this are not worth a group of their own.
    std::size_t chunks_per_unit; ///< The most groups for each compute unit.
};

/// How a gather or a scatter visits an array that is too large for the cache. Sizes are in bytes.
struct Windows {
    std::size_t halves_from; ///< An array of this size is visited one half at a time.
    std::size_t binned_from; ///< For one of this size, indices are first binned by windows.
    std::size_t size;        ///< Of such a window.
    std::size_t widest_element;
    std::size_t tile; ///< Indices that are binned together: a power of two, from group * batch to 32,768.
};

/// Every number that fits the primitives to a device. None depends on the input, so each kernel compiles once.
struct Tuning {
    std::size_t group; ///< Work-items in a group, a power of two. With 1, the kernels take their serial form.
    std::size_t batch; ///< Reads that a work-item starts together.

    Grain reduce;
    std::size_t lanes;      ///< Running totals in a group: `group`, or a power of two when that is 1.
    std::size_t read_ahead; ///< Bytes ahead to prefetch; 0 for not at all.

    Grain scan;                ///< Also for compaction.
    std::size_t scan_bytes;    ///< Bytes of a tile for each work-item; at most 124 in a group of several.
    std::size_t uncached_from; ///< An output of this many bytes is written past the cache.

    Grain permute;
    std::size_t elements_ahead;         ///< How far ahead to prefetch; 0 for not at all.
    std::size_t prefetch_from;          ///< Fewer bytes than this are in the cache already.
    std::size_t scatters_uncached_from; ///< A scatter all over an array of this many bytes writes past the cache.
    Windows windows;
    Grain check;                       ///< For the search for bad indices.
    std::size_t most_checked_in_place; ///< So few indices cost each group less to check than a launch would.

    Grain histogram;            ///< Also for the selection of ranks.
    std::size_t selection_bits; ///< The most bits of a value that one pass of a selection finds.

    Grain by_key;
    std::size_t by_key_run; ///< Neighbouring elements that a work-item of reduce_by_key walks through at a time.

    Grain sort;
    std::size_t sort_group;
    std::size_t sort_run;   ///< The most keys of a tile for each work-item.
    std::size_t digit_bits; ///< The most that one pass sorts by.

    /// Whether groups of the scan and the sort may wait for those that started before them.
    bool looks_back;

    /// Values of a scan's tile for each work-item. On a GPU an odd number avoids bank conflicts.
    std::size_t scan_run(std::size_t value_size) const { return scan_bytes / value_size | (group > 1 ? 1 : 0); }
};

/// How many 32-bit counts a work-group can keep in local memory. Drivers keep a little of it for themselves.
inline std::size_t tally_capacity(const Device& device) {
    return device.local_memory / 4 * 3 / sizeof(std::uint32_t);
}

/// The row of the table for this context's device, cut down to that device's limits.
const Tuning& tuning_for(const Context& context);

} // namespace clbuf::detail
