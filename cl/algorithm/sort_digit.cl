// The digits by which a radix sort orders keys. VALUE is defined when values move with them.
#pragma once

#include "keys.cl"

#define DIGITS (1 << DIGIT_BITS)

#ifdef VALUE
#define HAS_VALUES 1
#else
#define HAS_VALUES 0
#define VALUE uint
#endif

/// Which bits of a key one pass sorts by. The host has the same struct.
typedef struct {
    ulong flip; ///< See ordinal_of().
    uint shift;
    uint mask;
} DigitRule;

/// A key with the largest ordinal.
INLINE KEY last_key(KEY flip) {
    return FLOATING ? ~(KEY)0 : ~flip;
}

INLINE uint digit_of(KEY key, DigitRule rule) {
    return (uint)(ordinal_of(key, rule.flip) >> rule.shift) & rule.mask;
}
