// Axis-aligned boxes, and those that many work-items grow together.
#ifndef CLBUF_BVH_BOX_CL
#define CLBUF_BVH_BOX_CL

#include "layout.cl"

typedef struct {
    float3 low, high;
} Box;

BVH_INLINE Box empty_box(void) {
    return (Box){(float3)INFINITY, (float3)-INFINITY};
}

BVH_INLINE Box joined(Box a, Box b) {
    return (Box){BVH_MIN(a.low, b.low), BVH_MAX(a.high, b.high)};
}

BVH_INLINE Box grown(Box box, float margin) {
    return (Box){box.low - margin, box.high + margin};
}

/// False if `inner` has a NaN.
BVH_INLINE bool contains(Box outer, Box inner) {
    const int3 holds = (outer.low <= inner.low) & (inner.high <= outer.high);
    return holds.x & holds.y & holds.z;
}

BVH_INLINE float3 centre_of(Box box) {
    return 0.5f * box.low + 0.5f * box.high;
}

/// Infinite for an empty box.
BVH_INLINE float longest_side(Box box) {
    return bvh_largest_magnitude(box.high - box.low);
}

BVH_INLINE float largest_coordinate(Box box) {
    const float low = bvh_largest_magnitude(box.low);
    const float high = bvh_largest_magnitude(box.high);
    return BVH_MAX(low, high);
}

/// The device's bvh::AtomicBox: -low and high, as integers that atomic_max can raise. It starts as zeros.
typedef struct {
    uint sides[6];
} AtomicBox;

/// An integer that orders as the float does, and is above zero.
BVH_INLINE uint to_ordered(float value) {
    return as_uint(value) ^ (as_uint(as_int(value) >> 31) | 0x80000000u);
}

BVH_INLINE float3 from_ordered(uint3 ordered) {
    return as_float3(ordered ^ (as_uint3(as_int3(~ordered) >> 31) | 0x80000000u));
}

/// A macro, because `atomic_box` may be global or local.
#define GROW_ATOMIC_BOX(atomic_box, box)                                                                               \
    do {                                                                                                               \
        atomic_max((atomic_box)->sides + 0, to_ordered(-(box).low.x));                                                 \
        atomic_max((atomic_box)->sides + 1, to_ordered(-(box).low.y));                                                 \
        atomic_max((atomic_box)->sides + 2, to_ordered(-(box).low.z));                                                 \
        atomic_max((atomic_box)->sides + 3, to_ordered((box).high.x));                                                 \
        atomic_max((atomic_box)->sides + 4, to_ordered((box).high.y));                                                 \
        atomic_max((atomic_box)->sides + 5, to_ordered((box).high.z));                                                 \
    } while (0)

/// Grows `total` around the boxes of a whole work-group.
BVH_INLINE void merge_boxes(global AtomicBox* total, local AtomicBox* of_group, Box box) {
    for (uint side = get_local_id(0); side < 6; side += get_local_size(0)) {
        of_group->sides[side] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    GROW_ATOMIC_BOX(of_group, box);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint side = get_local_id(0); side < 6; side += get_local_size(0)) {
        atomic_max(total->sides + side, of_group->sides[side]);
    }
}

BVH_INLINE Box load_box(global const AtomicBox* box) {
    return (Box){-from_ordered(vload3(0, box->sides)), from_ordered(vload3(1, box->sides))};
}

#endif
