// What work-items need to share a table: hashes, and updates of words that others may be changing.
#ifndef CLBUF_MESH_PARALLEL_CL
#define CLBUF_MESH_PARALLEL_CL

#include "../bvh/share.cl"

#define INLINE CLBUF_INLINE

/// No vertex, side, triangle or body. As a side's neighbour it means that the side is open.
#define NONE 0xffffffffu

/// Reads one float for each of the tree code's lanes.
#if BVH_LANES == 16
#define LOAD_LANES(address) vload16(0, address)
#else
#define LOAD_LANES(address) (*(address))
#endif

/// An atomic maximum that most work-items only read.
INLINE void raise_to(global uint* maximum, uint value) {
    if (value > CLBUF_LOAD_SHARED(maximum)) {
        atomic_max(maximum, value);
    }
}

INLINE void add_to(global uint* total, uint count) {
    if (count != 0) {
        atomic_add(total, count);
    }
}

/// How many of `count` sorted values lie below `value`.
INLINE uint count_below(global const uint* sorted, uint count, uint value) {
    uint low = 0;
    for (uint high = count; low < high;) {
        const uint middle = low + (high - low) / 2;
        if (sorted[middle] < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/// A hash in which every bit depends on every bit of `value`.
INLINE uint scrambled(uint value) {
    value = (value ^ value >> 16) * 0x9e3779b1u + 1;
    value = (value ^ value >> 15) * 0x85ebca77u;
    return value ^ value >> 16;
}

/// Zero and minus zero give the same hash.
INLINE uint hash_of_point(float3 point) {
    const uint3 bits = point == 0 ? (uint3)0 : as_uint3(point);
    return scrambled(bits.x ^ scrambled(bits.y ^ scrambled(bits.z)));
}

/// Spreads hashes evenly over `count` slots.
INLINE uint slot_of(uint hash, uint count) {
    return (uint)((ulong)hash * count >> 32);
}

/// Spreads hashes evenly over [0, 1).
INLINE float fraction_of(uint hash) {
    return (hash >> 8) * 0x1p-24f;
}

#endif
