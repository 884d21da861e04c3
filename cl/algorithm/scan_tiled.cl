// A tile of a scan on a GPU, in local memory.
#pragma once

#define SUMMED T
#include "group_sum.cl"

typedef struct {
    T tile[TILE];
    GroupSumMemory sums;
} TileMemory;

/// Scans up to TILE values on top of `base`, and returns their sum.
INLINE T scan_tile(global const T* input, global T* output, uint count, T base, bool inclusive,
                   local TileMemory* memory) {
    const int left = count - item_id();
    local T* own = memory->tile + item_id();
    input += item_id();
    output += item_id();
    T values[RUN];
    UNROLLED for (int i = 0; i < RUN; ++i) {
        values[i] = i * GROUP < left ? input[i * GROUP] : 0;
    }
    UNROLLED for (int i = 0; i < RUN; ++i) {
        own[i * GROUP] = values[i];
    }
    const T sum = scan_in_local_memory(memory->tile, RUN, inclusive, &memory->sums);
    UNROLLED for (int i = 0; i < RUN; ++i) {
        if (i * GROUP < left) {
            output[i * GROUP] = base + own[i * GROUP];
        }
    }
    return sum;
}
