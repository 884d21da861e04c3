// A tile of a scan on a CPU, in vectors of 16 values.
#pragma once

#include "common.cl"

typedef JOIN(T, 16) Vector;
typedef uchar TileMemory;

INLINE Vector shifted_by_one(Vector v) {
    return (Vector)((T)0, v.s012, v.s3456, v.s789abcde);
}

INLINE Vector scan_vector(Vector v) {
    const Vector zero = 0;
    v += shifted_by_one(v);
    v += (Vector)(zero.s01, v.s01, v.s2345, v.s6789abcd);
    v += (Vector)(zero.s0123, v.s0123, v.s456789ab);
    return v + (Vector)(zero.lo, v.lo);
}

/// Scans up to TILE values on top of `base`, and returns their sum.
INLINE T scan_tile(global const T* input, global T* output, uint count, T base, bool inclusive,
                   local TileMemory* memory) {
    Vector carried = 0;
    uint at = 0;
    for (; at + 16 <= count; at += 16) {
        const Vector sums = scan_vector(vload16(0, input + at));
        vstore16(base + (carried + (inclusive ? sums : shifted_by_one(sums))), 0, output + at);
        carried += sums.sf;
    }
    T sum = carried.s0;
    SHORT_LOOP for (; at < count; ++at) {
        const T next = sum + input[at];
        output[at] = base + (inclusive ? next : sum);
        sum = next;
    }
    return sum;
}
