// The order and the equality of keys. KEY is the unsigned integer of a key's size, and FLOATING says whether it holds
// the bits of a floating-point number. Working on bits needs no double precision, and flushes no small number to zero.
#pragma once

#include "common.cl"

#define SIGN_BIT ((KEY)1 << (8 * sizeof(KEY) - 1))
#define INFINITY_BITS ((KEY)(sizeof(KEY) == 4 ? 0x7f800000 : 0x7ff0000000000000))

/// An unsigned number that sorts as the key should. Both zeros become one number, and every NaN the largest.
/// `flip` has the bits to invert: the sign bit of signed keys, and then all of them for a descending order.
INLINE KEY ordinal_of(KEY key, KEY flip) {
#if FLOATING
    const KEY magnitude = key & ~SIGN_BIT;
    return magnitude > INFINITY_BITS ? ~(KEY)0 : (key & SIGN_BIT ? -magnitude : magnitude) ^ flip;
#else
    return key ^ flip;
#endif
}

/// What `!=` says of the numbers that two keys hold.
INLINE bool keys_differ(KEY a, KEY b) {
#if FLOATING
    return ((a != b) & (((a | b) & ~SIGN_BIT) != 0)) | ((a & ~SIGN_BIT) > INFINITY_BITS);
#else
    return a != b;
#endif
}
