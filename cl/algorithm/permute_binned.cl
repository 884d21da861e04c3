// Gather and scatter over an array that is too large for the cache, where each random access would cost a cache line.
//
// The array is cut into zones, and each tile of indices is put in the order of its zones. All tiles then visit one
// window of neighbouring zones, which fits in the cache, before they go on to the next. The elements wait in `staged`,
// in that same order. A tile whose indices lie close together gains nothing by this, and is moved as it stands.
#define SUMMED uint

#include "group_sum.cl"
#include "move.cl"

#define ZONES 256
#define NOWHERE UINT_MAX
#define TEAM 32

typedef struct {
    uint cursors[ZONES];
    uint indices[BIN_TILE];
    ushort origins[BIN_TILE];
    GroupSumMemory sums;
} BinMemory;

/// `scale` is 2^32 * ZONES / limit, rounded down.
INLINE uint zone_of(uint index, uint scale) {
    return mul_hi(index, scale);
}

INLINE void clear_cursors(local BinMemory* memory) {
    sync_group();
    for (uint zone = item_id(); zone < ZONES; zone += GROUP) {
        memory->cursors[zone] = 0;
    }
    sync_group();
}

/// Whether the first indices of a whole tile reach a quarter of the zones.
INLINE bool is_spread_out(global const uint* tile, ulong limit, uint scale, local BinMemory* memory) {
    clear_cursors(memory);
    uint reached = 0;
    for (uint i = item_id(); i < ZONES; i += GROUP) {
        reached += tile[i] < limit && atomic_inc(memory->cursors + zone_of(tile[i], scale)) == 0;
    }
    return sum_over_group(reached, &memory->sums).all >= ZONES / 4;
}

/// Leaves the tile's good indices in `memory`, in the order of their zones, with each cursor at its zone's end.
/// Returns how many there are. A gather gets the place that each index went to.
INLINE uint bin_tile(global const uint* tile, ulong limit, uint scale, bool scatters, global uint* places,
                     local BinMemory* memory) {
    uint batch[BATCH];
    clear_cursors(memory);
    for (uint at = item_id(); at < BIN_TILE; at += BATCH * GROUP) {
        UNROLLED for (uint i = 0; i < BATCH; ++i) {
            batch[i] = tile[at + i * GROUP];
        }
        UNROLLED for (uint i = 0; i < BATCH; ++i) {
            if (batch[i] < limit) {
                atomic_inc(memory->cursors + zone_of(batch[i], scale));
            }
        }
    }
    const uint good = scan_in_local_memory(memory->cursors, ZONES / GROUP, false, &memory->sums);
    for (uint at = item_id(); at < BIN_TILE; at += BATCH * GROUP) {
        UNROLLED for (uint i = 0; i < BATCH; ++i) {
            batch[i] = read_index(tile + at + i * GROUP);
        }
        UNROLLED for (uint i = 0; i < BATCH; ++i) {
            uint place = NOWHERE;
            if (batch[i] < limit) {
                place = atomic_inc(memory->cursors + zone_of(batch[i], scale));
                memory->indices[place] = batch[i];
                if (scatters) {
                    memory->origins[place] = at + i * GROUP;
                }
            }
            if (!scatters) {
                places[at + i * GROUP] = place;
            }
        }
    }
    sync_group();
    return good;
}

/// Writes each tile's indices to `binned`, and where those of each window end to `ends`; all 0 for a tile that is left
/// as it stands. A scatter's elements go to `staged`. With `checks`, it reports for each chunk whether it has a bad
/// index.
KERNEL bin_tiles(global const WORD* input, ulong input_offset, global const uint* indices, ulong indices_offset,
                 ulong count, ulong limit, uint scatters, ulong chunk_size, uint scale, uint window_count,
                 global uint* binned, global uint* places, global WORD* staged, global ushort* ends, uint checks,
                 global uchar* faults) {
    local BinMemory memory;
    local uint any;
    input += input_offset;
    indices += indices_offset;
    const Span chunk = own_chunk(count, chunk_size);
    bool seen = false;
    for (ulong first = chunk.begin; first < chunk.end; first += BIN_TILE) {
        const Span tile = {first, min(first + BIN_TILE, count)};
        uint good = 0;
        if (tile.end == first + BIN_TILE && is_spread_out(indices + first, limit, scale, &memory)) {
            good = bin_tile(indices + first, limit, scale, scatters, places + (scatters ? 0 : first), &memory);
            seen |= good < BIN_TILE;
        } else if (checks) {
            seen |= sees_bad_index(indices, tile, limit);
        }
        for (uint window = item_id(); window < window_count; window += GROUP) {
            ends[first / BIN_TILE * window_count + window] =
                good > 0 ? memory.cursors[(window + 1) * ZONES / window_count - 1] : 0;
        }
        for (uint at = item_id(); at < good; at += GROUP) {
            binned[first + at] = memory.indices[at];
        }
        if (scatters) {
            global const WORD* restrict from = input + first * WORDS;
            global WORD* restrict to = staged + first * WORDS;
            _Pragma("unroll 8") for (uint at = item_id(); at < good * WORDS; at += GROUP) {
                to[at] = from[memory.origins[at / WORDS] * WORDS + at % WORDS];
            }
        }
    }
    const bool fault = any_in_group(seen, &any);
    if (checks && item_id() == 0) {
        faults[get_group_id(0)] = fault;
    }
}

/// Moves between `staged` and the indexed array. The range's second dimension is the window, and groups start roughly
/// in order. Each team of work-items takes one tile at a time.
KERNEL visit_windows(global const WORD* input, ulong input_offset, global WORD* output, ulong output_offset,
                     ulong tile_count, ulong limit, uint scatters, ulong chunk_size, global const uint* binned,
                     global WORD* staged, global const ushort* ends, global const uchar* faults, uint fault_count) {
    local uint any;
    if (any_in_group(sees_fault(faults, fault_count), &any)) {
        return;
    }
    const Move move = {scatters ? staged : input + input_offset,
                       binned,
                       scatters ? output + output_offset : staged,
                       0,
                       limit,
                       scatters};
    const uint window = get_group_id(1);
    const Span chunk = own_chunk(tile_count, chunk_size);
    for (ulong tile = chunk.begin + item_id() / TEAM; tile < chunk.end; tile += GROUP / TEAM) {
        global const ushort* end = ends + tile * get_num_groups(1) + window;
        const ulong first = tile * BIN_TILE;
        move_words(move, (Span){(first + (window > 0 ? end[-1] : 0)) * WORDS, (first + *end) * WORDS}, TEAM);
    }
}

/// Moves the tiles that were left as they stand, and gives a gather's other tiles their elements from `staged`.
KERNEL finish_tiles(global const WORD* input, ulong input_offset, global const uint* indices, ulong indices_offset,
                    global WORD* output, ulong output_offset, ulong count, ulong limit, uint scatters,
                    uint window_count, global const uint* places, global const WORD* staged, global const ushort* ends,
                    global const uchar* faults, uint fault_count) {
    local uint any;
    const Span tile = own_chunk(count * WORDS, BIN_TILE * WORDS);
    const bool is_binned = ends[(get_group_id(0) + 1) * window_count - 1] > 0;
    if (any_in_group(sees_fault(faults, fault_count), &any) || (is_binned && scatters)) {
        return;
    }
    Move move = {input + input_offset, indices + indices_offset, output + output_offset, 0, limit, scatters};
    if (is_binned) {
        move = (Move){staged + tile.begin, places, move.output, 0, BIN_TILE, false};
    }
    move_words(move, tile, GROUP);
}
