// Runs of equal elements, each of which is WORDS values of type KEY.
#pragma once

#include "keys.cl"

/// Whether an element is the first, or differs from the one before it.
INLINE bool starts_run(global const KEY* keys, ulong index) {
    if (GROUP == 1 && index == 0) {
        return true;
    }
    // A GPU compares the first element with itself instead: without a branch, the reads of several calls overlap.
    const ulong previous = GROUP == 1 ? index - 1 : index - (index > 0);
    bool starts = index == 0;
    for (ulong word = 0; word < WORDS; ++word) {
        starts |= keys_differ(keys[index * WORDS + word], keys[previous * WORDS + word]);
    }
    return starts;
}
