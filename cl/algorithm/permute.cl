// Gather and scatter in the order of the indices.
#include "move.cl"

/// `all_good` is the host's copy of `faults`, inverted, or null.
INLINE void report(bool fault, global uchar* faults, global uchar* all_good) {
    faults[get_group_id(0)] = fault;
    if (all_good != 0) {
        all_good[get_group_id(0)] = !fault;
    }
}

/// Reports, for each chunk, whether it has an index that is not below `limit`.
KERNEL check_indices(global const uint* indices, ulong indices_offset, ulong count, ulong limit, ulong chunk_size,
                     global uchar* faults, global uchar* all_good) {
    local uint any;
    const bool fault =
        any_in_group(sees_bad_index(indices + indices_offset, own_chunk(count, chunk_size), limit), &any);
    if (item_id() == 0) {
        report(fault, faults, all_good);
    }
}

/// Moves nothing if `faults` tells of a bad index. When indices are so few that a second launch would cost more, each
/// group `checks_all` of them itself, and the first one writes the single fault. The range's second dimension
/// cuts the indexed array into windows, which are served one after the other.
KERNEL permute(global const WORD* input, ulong input_offset, global const uint* indices, ulong indices_offset,
               global WORD* output, ulong output_offset, ulong count, ulong limit, uint scatters, ulong chunk_size,
               ulong window_size, uint checks_all, global uchar* faults, uint fault_count, global uchar* all_good) {
    local uint any;
    const ulong lowest = get_group_id(1) * window_size;
    const Move move = {input + input_offset,
                       indices + indices_offset,
                       output + output_offset,
                       lowest,
                       min(lowest + window_size, limit),
                       scatters};
    const bool seen =
        checks_all ? sees_bad_index(move.indices, (Span){0, count}, limit) : sees_fault(faults, fault_count);
    const bool refused = any_in_group(seen, &any);
    if (checks_all && get_global_id(0) == 0 && get_global_id(1) == 0) {
        report(refused, faults, all_good);
    }
    if (!refused) {
        move_words(move, own_chunk(count * WORDS, chunk_size), GROUP);
    }
}

/// indices[i] = i.
KERNEL iota(global uint* indices, ulong count, ulong chunk_size) {
    const Span chunk = own_chunk(count, chunk_size);
    for (ulong at = chunk.begin + item_id(); at < chunk.end; at += GROUP) {
        indices[at] = at;
    }
}
