// Numbers the keys of a warp that share a digit. A warp is 32 neighbouring work-items: on NVIDIA the hardware's own,
// and elsewhere just a part of the group, kept in step by barriers.
#pragma once

#include "sort_digit.cl"

#define WARP 32
#define WARPS (GROUP / WARP)

#if defined(__NV_CL_C_VERSION)
#define HAS_PTX 1
#else
#define HAS_PTX 0
#endif
#ifndef MATCH
#define MATCH (HAS_PTX ? 0 : 2)
#endif

INLINE void sync_warp(void) {
#if HAS_PTX
    asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
#else
    sync_group();
#endif
}

/// A bit for each work-item of the warp that has this digit. `lanes_by_digit` starts at zero.
INLINE uint lanes_with_digit(uint digit, local uint* lanes_by_digit) {
#if MATCH == 0
    uint lanes = ~0U;
    UNROLLED for (uint bit = 0; bit < DIGIT_BITS; ++bit) {
        uint alike;
        asm volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
                     "vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }"
                     : "=r"(alike)
                     : "r"(digit), "r"(1U << bit));
        lanes &= alike;
    }
    return lanes;
#elif MATCH == 1
    uint lanes;
    asm volatile("match.any.sync.b32 %0, %1, 0xffffffff;" : "=r"(lanes) : "r"(digit));
    return lanes;
#else
    atomic_or(lanes_by_digit + digit, 1U << item_id() % WARP);
    sync_warp();
    return lanes_by_digit[digit];
#endif
}

/// A digit in the high half, and in the low half how many keys with that digit came before. One register holds both.
typedef uint DigitAndRank;

/// Counts keys in earlier lanes and in earlier calls. `counts` starts at zero.
INLINE DigitAndRank rank_in_warp(uint digit, local ushort* counts, local uint* lanes_by_digit) {
    const uint lanes = lanes_with_digit(digit, lanes_by_digit);
    const uint in_earlier_lanes = popcount(lanes & ((1U << item_id() % WARP) - 1));
    const uint in_earlier_calls = counts[digit];
    sync_warp();
    if (lanes >> item_id() % WARP == 1) {
        counts[digit] = in_earlier_calls + in_earlier_lanes + 1;
        if (MATCH == 2) {
            lanes_by_digit[digit] = 0;
        }
    }
    sync_warp();
    DigitAndRank packed = (digit << 16) + in_earlier_calls + in_earlier_lanes;
#if HAS_PTX
    // Otherwise the compiler puts the sum off, and keeps a register for each term.
    asm volatile("" : "+r"(packed));
#endif
    return packed;
}
