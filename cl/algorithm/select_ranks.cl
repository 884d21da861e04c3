// One pass of a radix selection. The host knows the leading bits, or prefix, of each value that it is looking for. The
// kernel counts the next digit of the values that have each prefix. The range's second dimension picks the component.
#include "keys.cl"

/// The host has the same struct.
typedef struct {
    ulong flip;        ///< See ordinal_of().
    ulong prefix_mask; ///< The bits of an ordinal that earlier passes have found.
    uint shift;        ///< The digit's lowest bit.
    uint bits;         ///< The digit's width.
    uint prefixes;     ///< How many prefixes each component has.
    uint has_tally;    ///< Whether a component's counts fit in local memory.
} SelectionPass;

/// A table of this many flags rules out most values that have none of the prefixes, before they are searched for.
#define FILTER_SIZE 2048

INLINE uint filter_index(ulong prefix, SelectionPass pass) {
    return (prefix >> (pass.shift + pass.bits)) % FILTER_SIZE;
}

/// The position of the last of the ascending `prefixes` that is not above `wanted`, or else 0.
INLINE uint find_prefix(global const ulong* prefixes, uint count, ulong wanted) {
    uint first = 0;
    SHORT_LOOP for (; count > 1; count -= count / 2) {
        first += count / 2 & -(uint)(prefixes[first + count / 2] <= wanted);
    }
    return first;
}

/// `counts` starts at zero, and has a count for each component, prefix and digit. `tally` holds those of one component.
kernel FIXED_GROUP void count_next_digits(global const KEY* values, ulong values_offset, ulong count, ulong chunk_size,
                                          SelectionPass pass, global const ulong* prefixes, global uint* counts,
                                          local uint* tally) {
    local uchar may_match[FILTER_SIZE];
    const ulong component = get_group_id(1);
    const ulong width = get_num_groups(1);
    const uint tallied = pass.has_tally ? pass.prefixes << pass.bits : 0;
    values += values_offset + component;
    prefixes += component * pass.prefixes;
    counts += component * pass.prefixes << pass.bits;
    for (uint bin = item_id(); bin < tallied; bin += GROUP) {
        tally[bin] = 0;
    }
    for (uint i = item_id(); i < FILTER_SIZE; i += GROUP) {
        may_match[i] = 0;
    }
    sync_group();
    SHORT_LOOP for (uint i = item_id(); i < pass.prefixes; i += GROUP) {
        may_match[filter_index(prefixes[i], pass)] = 1;
    }
    sync_group();
    const Span chunk = own_chunk(count, chunk_size);
    for (ulong at = chunk.begin + item_id(); at < chunk.end; at += GROUP) {
        const KEY ordinal = ordinal_of(values[at * width], pass.flip);
        const ulong prefix = ordinal & pass.prefix_mask;
        if (!may_match[filter_index(prefix, pass)]) {
            continue;
        }
        const uint slot = find_prefix(prefixes, pass.prefixes, prefix);
        if (prefixes[slot] == prefix) {
            const ulong bin = (ulong)slot << pass.bits | (ordinal & ~pass.prefix_mask) >> pass.shift;
            if (!pass.has_tally) {
                atomic_inc(counts + bin);
            } else if (GROUP > 1) {
                atomic_inc(tally + bin);
            } else {
                ++tally[bin];
            }
        }
    }
    sync_group();
    SHORT_LOOP for (uint bin = item_id(); bin < tallied; bin += GROUP) {
        if (tally[bin] != 0) {
            atomic_add(counts + bin, tally[bin]);
        }
    }
}
