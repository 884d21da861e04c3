// A pass of the radix sort on a GPU. A group orders a tile by digit in local memory, then writes out each digit's run.
// It learns where the runs go by looking back at other tiles (LOOK_BACK), or from counts made and scanned before.
#include "sort_rank.cl"
#if LOOK_BACK
#include "sort_look_back.cl"
#endif

#define SUMMED uint
#include "group_sum.cl"

#define TILE (GROUP * RUN)
#define MOST_PASSES (LOOK_BACK ? (8 * sizeof(KEY) + DIGIT_BITS - 1) / DIGIT_BITS : 1)

/// Counts the digits of every pass from `shift` up to `end_bit`, DIGITS counts for each.
INLINE void tally_digits(global const KEY* keys, Span chunk, KEY flip, uint shift, uint end_bit, local uint* tally) {
    for (uint i = item_id(); i < MOST_PASSES * DIGITS; i += GROUP) {
        tally[i] = 0;
    }
    sync_group();
    const KEY used_bits = ~(KEY)0 >> (8 * sizeof(KEY) - end_bit);
    for (ulong at = chunk.begin + item_id(); at < chunk.end; at += BATCH * GROUP) {
        KEY batch[BATCH];
        UNROLLED for (uint i = 0; i < BATCH; ++i) {
            batch[i] = at + i * GROUP < chunk.end ? keys[at + i * GROUP] : 0;
        }
        UNROLLED for (uint i = 0; i < BATCH; ++i) {
            const KEY bits = (ordinal_of(batch[i], flip) & used_bits) >> shift;
            UNROLLED for (uint pass = 0; pass < MOST_PASSES; ++pass) {
                if (at + i * GROUP < chunk.end && shift + pass * DIGIT_BITS < end_bit) {
                    atomic_inc(tally + pass * DIGITS + (uint)(bits >> pass * DIGIT_BITS) % DIGITS);
                }
            }
        }
    }
    sync_group();
}

#if LOOK_BACK

/// Adds the digit counts of every pass to `totals`, and clears the `state_count` states of the first.
kernel FIXED_GROUP void count_digits(global const KEY* keys, ulong keys_offset, ulong count, ulong chunk_size, KEY flip,
                                     uint shift, uint end_bit, global uint* totals, global uint* states,
                                     ulong state_count) {
    local uint tally[MOST_PASSES * DIGITS];
    for (ulong i = get_global_id(0); i < state_count; i += get_global_size(0)) {
        states[i] = 0;
    }
    tally_digits(keys + keys_offset, own_chunk(count, chunk_size), flip, shift, end_bit, tally);
    for (uint i = item_id(); i < MOST_PASSES * DIGITS; i += GROUP) {
        if (tally[i] != 0) {
            atomic_add(totals + i, tally[i]);
        }
    }
}

#else

/// Counts each tile's digits, in the order in which their runs will lie.
kernel FIXED_GROUP void count_digits(global const KEY* keys, ulong keys_offset, ulong count, KEY flip, uint shift,
                                     uint end_bit, global uint* counts) {
    local uint tally[DIGITS];
    tally_digits(keys + keys_offset, own_chunk(count, TILE), flip, shift, end_bit, tally);
    if (item_id() < DIGITS) {
        counts[item_id() * get_num_groups(0) + get_group_id(0)] = tally[item_id()];
    }
}

#endif

typedef struct {
    union {
        uint lanes_by_digit[WARPS][DIGITS];
        GroupSumMemory sums;
        struct {
            KEY keys[TILE];
            VALUE values[HAS_VALUES ? TILE : 1];
        } ordered;
    } stage;
    /// Each warp's count of each digit, and later where in the ordered tile those keys start.
    ushort by_warp[WARPS][DIGITS];
    /// For each digit, what to add to a place in the ordered tile to get a place in the output.
    uint to_output[DIGITS];
    uint tile;
} TileMemory;

/// Clears the counts, and returns this group's tile. Tiles that look back are taken in the order that groups start.
INLINE uint begin_tile(global uint* ticket, local TileMemory* memory) {
    if (item_id() == 0) {
        memory->tile = LOOK_BACK ? atomic_inc(ticket) : get_group_id(0);
    }
    UNROLLED for (uint i = 0; i < DIGITS / WARP; ++i) {
        const uint digit = i * WARP + item_id() % WARP;
        memory->by_warp[item_id() / WARP][digit] = 0;
        memory->stage.lanes_by_digit[item_id() / WARP][digit] = 0;
    }
    sync_group();
    return memory->tile;
}

/// The tile's count of this work-item's digit.
INLINE uint count_own_digit(local TileMemory* memory) {
    uint count = 0;
    if (item_id() < DIGITS) {
        UNROLLED for (uint warp = 0; warp < WARPS; ++warp) {
            count += memory->by_warp[warp][item_id()];
        }
    }
    return count;
}

/// Turns the warps' counts into places in the ordered tile. Returns where this work-item's digit starts there.
INLINE uint place_warps(uint digit_count, local TileMemory* memory) {
    const uint start = sum_over_group(digit_count, &memory->stage.sums).before;
    if (item_id() < DIGITS) {
        uint place = start;
        UNROLLED for (uint warp = 0; warp < WARPS; ++warp) {
            const uint count = memory->by_warp[warp][item_id()];
            memory->by_warp[warp][item_id()] = place;
            place += count;
        }
    }
    sync_group();
    return start;
}

INLINE void write_tile(global KEY* keys, global VALUE* values, uint size, DigitRule rule, local TileMemory* memory) {
    UNROLLED for (int i = 0; i < RUN; ++i) {
        const int at = i * GROUP + (int)item_id();
        const KEY key = memory->stage.ordered.keys[at];
        const uint place = memory->to_output[digit_of(key, rule)] + at;
        if (at < size) {
            keys[place] = key;
            if (HAS_VALUES) {
                values[place] = memory->stage.ordered.values[at];
            }
        }
    }
}

/// With LOOK_BACK, `totals` holds DIGITS counts for each of MOST_PASSES, then a ticket counter for each. `places` has
/// states for two passes: one that is clear, and one to clear for the next. Else `places` is the scan of count_digits.
kernel FIXED_GROUP void distribute(global const KEY* keys, ulong keys_offset, global const VALUE* values,
                                   ulong values_offset, global KEY* keys_out, ulong keys_out_offset,
                                   global VALUE* values_out, ulong values_out_offset, ulong count, DigitRule rule,
                                   uint pass, global uint* totals, global uint* places) {
    local TileMemory memory;
    const uint warp = item_id() / WARP;
    const uint tile = begin_tile(totals + MOST_PASSES * DIGITS + pass, &memory);
    const uint size = min(count - (ulong)tile * TILE, (ulong)TILE);
    // A warp reads a run of neighbouring keys, 32 at a time, so that ranks follow their order.
    const uint first = warp * WARP * RUN + item_id() % WARP;
    const int left = size - first;
    keys += keys_offset + (ulong)tile * TILE + first;
    values += values_offset + (ulong)tile * TILE + first;

    KEY own_keys[RUN];
    DigitAndRank ranks[RUN];
    UNROLLED for (int i = 0; i < RUN; ++i) {
        own_keys[i] = i * WARP < left ? keys[i * WARP] : last_key(rule.flip);
    }
    UNROLLED for (int i = 0; i < RUN; ++i) {
        ranks[i] = rank_in_warp(digit_of(own_keys[i], rule), memory.by_warp[warp], memory.stage.lanes_by_digit[warp]);
    }
    // Values are asked for now, so that they arrive while the counts are added up.
    VALUE own_values[RUN];
    UNROLLED for (int i = 0; i < RUN; ++i) {
        own_values[i] = HAS_VALUES && i * WARP < left ? values[i * WARP] : 0;
    }
    sync_group();

    const uint digit = item_id();
    const uint digit_count = count_own_digit(&memory);
#if LOOK_BACK
    global uint* states = places + pass % 2 * get_num_groups(0) * DIGITS + digit;
    if (digit < DIGITS && tile > 0) {
        CLBUF_STORE_SHARED(states + tile * DIGITS, HAS_COUNT | digit_count);
    }
    // The first tile starts each digit where the smaller ones end, and the others inherit that.
    uint place = 0;
    if (tile == 0) {
        place = sum_over_group(digit < DIGITS ? totals[pass * DIGITS + digit] : 0, &memory.stage.sums).before;
        sync_group();
    }
#endif
    const uint start = place_warps(digit_count, &memory);
    UNROLLED for (int i = 0; i < RUN; ++i) {
        const uint at = memory.by_warp[warp][ranks[i] >> 16] + (ranks[i] & 0xffff);
        memory.stage.ordered.keys[at] = own_keys[i];
        if (HAS_VALUES) {
            memory.stage.ordered.values[at] = own_values[i];
        }
    }
    if (digit < DIGITS) {
#if LOOK_BACK
        place = tile > 0 ? look_back(states, tile) : place;
        CLBUF_STORE_SHARED(states + tile * DIGITS, HAS_PLACE | (place + digit_count));
        places[((pass + 1) % 2 * get_num_groups(0) + tile) * DIGITS + digit] = 0;
#else
        const uint place = places[digit * get_num_groups(0) + tile];
#endif
        memory.to_output[digit] = place - start;
    }
    sync_group();
    write_tile(keys_out + keys_out_offset, values_out + values_out_offset, size, rule, &memory);
}
