// Lets a tile learn where its keys go from the tiles before it, within one launch (Adinets and Merrill's Onesweep).
// A tile waits only for tiles that have already started, so the device must keep running a group that it has started.
//
// Each tile has a word for each digit: zero, then its own count, then where the next tile's keys go.
#pragma once

#include "sort_rank.cl"

#define HAS_COUNT (1U << 30)
#define HAS_PLACE (1U << 31)
#define NUMBER_BITS (HAS_COUNT - 1)

/// Where the keys of a tile after the first go. `states` points to the first tile's word for their digit.
INLINE uint look_back(volatile global uint* states, uint tile) {
    uint place = 0;
    uint word = 0;
    do {
        word = CLBUF_LOAD_SHARED(states + (tile - 1) * DIGITS);
        place += word & NUMBER_BITS;
        tile -= word != 0;
    } while (!(word & HAS_PLACE));
    return place;
}
