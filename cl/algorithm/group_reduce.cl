// Reduces a value of type REDUCED from each work-item of a group with COMBINE_REDUCED(a, b), always in the same order.
#pragma once

#include "common.cl"

/// Every work-item must call this, and each gets the result. `shares` has room for GROUP values.
INLINE REDUCED reduce_over_group(REDUCED own, local REDUCED* shares) {
    shares[item_id()] = own;
    sync_group();
    for (uint distance = GROUP / 2; distance > 0; distance /= 2) {
        if (item_id() < distance) {
            shares[item_id()] = COMBINE_REDUCED(shares[item_id()], shares[item_id() + distance]);
        }
        sync_group();
    }
    return shares[0];
}
