// Sort keys of 30 bits that follow the Z-order curve.
#ifndef CLBUF_BVH_MORTON_CL
#define CLBUF_BVH_MORTON_CL

#include "box.cl"

#define MORTON_BITS 30

/// 1024 cubic cells a side.
typedef struct {
    float3 corner;
    float cells_per_unit;
} Grid;

BVH_INLINE Grid grid_over(Box box) {
    return (Grid){box.low, 512 / bvh_largest_magnitude(0.5f * box.high - 0.5f * box.low)};
}

/// The point's cell, or the nearest one, with the bits interleaved. A point that is not finite gets some cell too.
BVH_INLINE uint morton_code(float3 point, Grid grid) {
    const float3 place = (point - grid.corner) * grid.cells_per_unit;
    const float3 above = BVH_MAX(place, (float3)0);
    uint3 cell = as_uint3(convert_int3(BVH_MIN(above, (float3)1023)));
    cell = (cell | cell << 16) & 0x030000ff;
    cell = (cell | cell << 8) & 0x0300f00f;
    cell = (cell | cell << 4) & 0x030c30c3;
    cell = (cell | cell << 2) & 0x09249249;
    return cell.x << 2 | cell.y << 1 | cell.z;
}

/// For a point at any distance from the core: its octant, its distance's power of two, and its cell at that scale.
BVH_INLINE uint stray_code(float3 point, Box core) {
    const float3 offset = point - centre_of(core);
    const uint3 signs = as_uint3(offset) >> 31;
    const uint exponent = as_uint(bvh_largest_magnitude(offset)) >> 23 & 0xff;
    const Grid octant = {(float3)0, 512 / as_float(exponent << 23)};
    return signs.x << 29 | signs.y << 28 | signs.z << 27 | exponent << 19 | morton_code(fabs(offset), octant) >> 11;
}

#endif
