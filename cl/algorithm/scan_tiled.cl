// A tile of a scan on a GPU, in local memory.
#pragma once

#define SUMMED T
#include "group_sum.cl"

typedef struct {
    T tile[TILE];
    GroupSumMemory sums;
} TileMemory;

/// Leaves the prefix sums of up to TILE values in `memory`, and returns their sum.
INLINE T stage_tile(global const T* input, uint count, bool inclusive, local TileMemory* memory) {
    const int left = count - item_id();
    input += item_id();
    T values[RUN];
    UNROLLED for (int i = 0; i < RUN; ++i) {
        values[i] = i * GROUP < left ? input[i * GROUP] : 0;
    }
    UNROLLED for (int i = 0; i < RUN; ++i) {
        (memory->tile + item_id())[i * GROUP] = values[i];
    }
    return scan_in_local_memory(memory->tile, RUN, inclusive, &memory->sums);
}

INLINE void write_tile(global T* output, uint count, T base, local TileMemory* memory) {
    const int left = count - item_id();
    output += item_id();
    UNROLLED for (int i = 0; i < RUN; ++i) {
        if (i * GROUP < left) {
            output[i * GROUP] = base + (memory->tile + item_id())[i * GROUP];
        }
    }
}

/// Scans up to TILE values on top of `base`, and returns their sum.
INLINE T scan_tile(global const T* input, global T* output, uint count, T base, bool inclusive,
                   local TileMemory* memory) {
    const T sum = stage_tile(input, count, inclusive, memory);
    write_tile(output, count, base, memory);
    return sum;
}
