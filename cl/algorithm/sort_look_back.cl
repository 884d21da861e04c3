// Lets a tile learn where its keys go from the tiles before it, within one launch (Adinets and Merrill's Onesweep).
// A tile waits only for tiles that have already started, so the device must keep running a group that it has started.
//
// Each tile has a word for each digit: zero, then its own count, then where the next tile's keys go.
#pragma once

#include "sort_rank.cl"

#define HAS_COUNT (1U << 30)
#define HAS_PLACE (1U << 31)
#define NUMBER_BITS (HAS_COUNT - 1)

INLINE uint read_state(volatile global uint* state) {
    return HAS_PTX ? *state : atomic_or(state, 0);
}

INLINE void write_state(volatile global uint* state, uint word) {
    if (HAS_PTX) {
        *state = word;
    } else {
        atomic_xchg(state, word);
    }
}

/// Where the keys of a tile after the first go. `states` points to the first tile's word for their digit.
INLINE uint look_back(volatile global uint* states, uint tile) {
    uint place = 0;
    for (int next = tile - 1;;) {
        // Reading several tiles at once shares one wait for memory between them.
        uint words[LOOK_BACK];
        UNROLLED for (int i = 0; i < LOOK_BACK; ++i) {
            words[i] = read_state(states + max(next - i, 0) * DIGITS);
        }
        UNROLLED for (int i = 0; i < LOOK_BACK; ++i) {
            if (words[i] == 0) {
                break;
            }
            place += words[i] & NUMBER_BITS;
            if (words[i] & HAS_PLACE) {
                return place;
            }
            --next;
        }
    }
}
