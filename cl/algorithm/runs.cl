// Runs of equal elements, each of which is WORDS values of type KEY.
#pragma once

#include "keys.cl"

/// Whether an element is the first, or differs from the one before it.
INLINE bool starts_run(global const KEY* keys, ulong index) {
    bool starts = index == 0;
    // Without a branch here, a GPU overlaps the reads of several calls.
    const ulong previous = GROUP > 1 ? index - !starts : index - 1;
    for (ulong word = 0; word < WORDS && (GROUP > 1 || index > 0); ++word) {
        starts |= keys_differ(keys[index * WORDS + word], keys[previous * WORDS + word]);
    }
    return starts;
}
