// Prefix sums of type SUMMED within a work-group.
#pragma once

#include "common.cl"

typedef struct {
    SUMMED before; ///< The sum over earlier work-items.
    SUMMED all;    ///< The sum over the group.
} GroupSum;

typedef struct {
    SUMMED rounds[2][GROUP];
} GroupSumMemory;

/// Every work-item calls this. A barrier must come before `memory` is used again.
INLINE GroupSum sum_over_group(SUMMED value, local GroupSumMemory* memory) {
    const int id = item_id();
    uint side = 0;
    memory->rounds[side][id] = value;
    sync_group();
    UNROLLED for (int reach = 1; reach < GROUP; reach *= 4) {
        UNROLLED for (int i = 1; i < 4; ++i) {
            if (id >= i * reach) {
                value += (memory->rounds[side] + id)[-i * reach];
            }
        }
        side ^= 1;
        memory->rounds[side][id] = value;
        sync_group();
    }
    return (GroupSum){id > 0 ? memory->rounds[side][id - 1] : 0, memory->rounds[side][GROUP - 1]};
}

/// Replaces GROUP * `run` values with their prefix sums, and returns their total. Each work-item adds up a run of
/// neighbours; with an odd `run` they do so in different banks of local memory.
INLINE SUMMED scan_in_local_memory(local SUMMED* tile, uint run, bool inclusive, local GroupSumMemory* memory) {
    local SUMMED* own = tile + item_id() * run;
    sync_group();
    SUMMED sum = 0;
    UNROLLED for (uint i = 0; i < run; ++i) {
        sum += own[i];
    }
    const GroupSum sums = sum_over_group(sum, memory);
    sum = 0;
    UNROLLED for (uint i = 0; i < run; ++i) {
        const SUMMED next = sum + own[i];
        own[i] = sums.before + (inclusive ? next : sum);
        sum = next;
    }
    sync_group();
    return sums.all;
}
