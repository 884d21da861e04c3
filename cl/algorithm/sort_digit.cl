// The order of keys. KEY is the unsigned type of their size, and FLOATING says whether they hold floats. VALUE is
// defined when values move with them.
#pragma once

#include "common.cl"

#define DIGITS (1 << DIGIT_BITS)
#define SIGN_BIT ((KEY)1 << (8 * sizeof(KEY) - 1))
#define INFINITY_BITS ((KEY)(sizeof(KEY) == 4 ? 0x7f800000 : 0x7ff0000000000000))

#ifdef VALUE
#define HAS_VALUES 1
#else
#define HAS_VALUES 0
#define VALUE uint
#endif

/// Which bits of a key one pass sorts by.
typedef struct {
    KEY flip; ///< The bits to invert: the sign bit of signed keys, then all of them for a descending order.
    uint shift;
    uint mask;
} DigitRule;

/// An unsigned number that sorts as the key should. Both zeros become one number, and every NaN the largest.
INLINE KEY ordinal_of(KEY key, KEY flip) {
#if FLOATING
    const KEY magnitude = key & ~SIGN_BIT;
    return magnitude > INFINITY_BITS ? ~(KEY)0 : (key & SIGN_BIT ? -magnitude : magnitude) ^ flip;
#else
    return key ^ flip;
#endif
}

/// A key with the largest ordinal.
INLINE KEY last_key(KEY flip) {
    return FLOATING ? ~(KEY)0 : ~flip;
}

INLINE uint digit_of(KEY key, DigitRule rule) {
    return (uint)(ordinal_of(key, rule.flip) >> rule.shift) & rule.mask;
}
