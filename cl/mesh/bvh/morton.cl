// Sort keys that follow the Z-order curve through a bounding box.
#ifndef CLBUF_BVH_MORTON_CL
#define CLBUF_BVH_MORTON_CL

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

/// An integer that orders as the float does, and is above zero.
BVH_INLINE uint rank_of(float value) {
    return as_uint(value) ^ (as_uint(as_int(value) >> 31) | 0x80000000u);
}

BVH_INLINE float3 of_ranks(uint3 ranks) {
    return as_float3(ranks ^ (as_uint3(as_int3(~ranks) >> 31) | 0x80000000u));
}

/// Bounds in memory are the ranks of a box's six sides, outwards, and start as zeros. This grows them around `box`.
#define GROW_BOUNDS(bounds, box)                                                                                       \
    do {                                                                                                               \
        atomic_max((bounds) + 0, rank_of(-(box).low.x));                                                               \
        atomic_max((bounds) + 1, rank_of(-(box).low.y));                                                               \
        atomic_max((bounds) + 2, rank_of(-(box).low.z));                                                               \
        atomic_max((bounds) + 3, rank_of((box).high.x));                                                               \
        atomic_max((bounds) + 4, rank_of((box).high.y));                                                               \
        atomic_max((bounds) + 5, rank_of((box).high.z));                                                               \
    } while (0)

/// Grows `bounds` around the boxes of a whole work-group.
BVH_INLINE void merge_bounds(global uint* bounds, local uint* group_bounds, Box box) {
    for (uint side = get_local_id(0); side < 6; side += get_local_size(0)) {
        group_bounds[side] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    GROW_BOUNDS(group_bounds, box);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint side = get_local_id(0); side < 6; side += get_local_size(0)) {
        atomic_max(bounds + side, group_bounds[side]);
    }
}

BVH_INLINE Box load_bounds(global const uint* bounds) {
    return (Box){-of_ranks(vload3(0, bounds)), of_ranks(vload3(1, bounds))};
}

/// The power of two that brings the largest coordinate near 2^30.
BVH_INLINE float scale_for(Box box) {
    const float largest = fmax(bvh_largest_magnitude(box.low), bvh_largest_magnitude(box.high));
    const int exponent = largest > 0 ? (as_int(largest) >> 23) - 127 : 30;
    return as_float((127 + min(30 - exponent, 126)) << 23);
}

/// A cube around a box, in units that cannot overflow.
typedef struct {
    float scale;
    float3 corner;
    float cells_per_unit;
} Cube;

BVH_INLINE Cube cube_around(Box box) {
    const float scale = scale_for(box);
    return (Cube){scale, box.low * scale, 1024 / bvh_largest_magnitude(box.high * scale - box.low * scale)};
}

/// The point's cell in a grid of 1024 a side, with the bits interleaved. A point that is not finite gets some cell too.
BVH_INLINE uint morton_code(float3 point, Cube cube) {
    const float3 place = (point * cube.scale - cube.corner) * cube.cells_per_unit;
    const float3 above = BVH_MAX(place, (float3)0);
    uint3 cell = as_uint3(convert_int3(BVH_MIN(above, (float3)1023)));
    cell = (cell | cell << 16) & 0x030000ff;
    cell = (cell | cell << 8) & 0x0300f00f;
    cell = (cell | cell << 4) & 0x030c30c3;
    cell = (cell | cell << 2) & 0x09249249;
    return cell.x << 2 | cell.y << 1 | cell.z;
}

#endif
