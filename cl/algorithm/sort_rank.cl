// Numbers the keys of a warp that share a digit. A warp is 32 neighbouring work-items: on NVIDIA the hardware's own,
// and elsewhere just a part of the group, kept in step by barriers.
#pragma once

#include "sort_digit.cl"

#define WARP 32
#define WARPS (GROUP / WARP)

INLINE void sync_warp(void) {
#if CLBUF_HAS_PTX
    asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
#else
    sync_group();
#endif
}

/// A digit in the high half, and in the low half how many keys with that digit came before. One register holds both.
typedef uint DigitAndRank;

/// Counts the keys in earlier lanes and in earlier calls. Both of the warp's tables start at zero.
INLINE DigitAndRank rank_in_warp(uint digit, local ushort* counts, local uint* lanes_by_digit) {
    // Meeting in local memory is faster than a ballot for each bit, or than NVIDIA's match instruction.
    const uint lane = item_id() % WARP;
    atomic_or(lanes_by_digit + digit, 1U << lane);
    sync_warp();
    const uint lanes = lanes_by_digit[digit];
    const uint rank = counts[digit] + popcount(lanes & ((1U << lane) - 1));
    sync_warp();
    if (lanes >> lane == 1) {
        counts[digit] = rank + 1;
        lanes_by_digit[digit] = 0;
    }
    sync_warp();
    DigitAndRank packed = (digit << 16) + rank;
#if CLBUF_HAS_PTX
    // Otherwise the compiler puts the sum off, and keeps a register for each term.
    asm volatile("" : "+r"(packed));
#endif
    return packed;
}
