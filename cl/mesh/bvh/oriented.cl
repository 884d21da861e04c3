// Oriented boxes, which fit a bundle of slivers however it lies. They are taken BVH_LANES at a time: four at once would
// cost a GPU half as many registers again, and slow down every query on every mesh.
#ifndef CLBUF_BVH_ORIENTED_CL
#define CLBUF_BVH_ORIENTED_CL

#include "layout.cl"

BVH_INLINE BvhChildInt bvh_is_oriented(global const float* node) {
    return bvh_row(node, BVH_SLAB_ROW) > bvh_row(node, BVH_SLAB_ROW + 1);
}

BVH_INLINE bool bvh_has_oriented(global const float* node) {
#if defined(BVH_OF_POINTS) && BVH_OF_POINTS
    return false;
#else
    return bvh_any_child(bvh_is_oriented(node));
#endif
}

/// BVH_LANES children of a node, read as oriented boxes.
typedef struct {
    BvhVector low, high;
    /// The unit quaternion that rotates into each one's frame.
    BvhVector axis;
    BvhFloat w;
    BvhFloat taper;
} BvhOriented;

BVH_INLINE BvhOriented bvh_load_oriented(global const float* node, uint column) {
    global const BvhFloat* rows = (global const BvhFloat*)(node + column);
    const uint step = CLBUF_BVH_WIDTH / BVH_LANES;
    global const BvhFloat* rotation = rows + BVH_ROTATION_ROW * step;
    return (BvhOriented){{rows[0], rows[2 * step], rows[4 * step]},
                         {rows[step], rows[3 * step], rows[5 * step]},
                         {rotation[0], rotation[step], rotation[2 * step]},
                         rotation[3 * step],
                         rows[BVH_TAPER_ROW * step]};
}

#if BVH_LANES == 1

/// Loops over the columns of a node that hold oriented boxes.
#define BVH_FOR_ORIENTED(column, node)                                                                                 \
    if (bvh_has_oriented(node))                                                                                        \
        for (uint left = bvh_child_bits(bvh_is_oriented(node)), column = bvh_highest_bit(left); left != 0;             \
             left ^= 1u << column, column = bvh_highest_bit(left))

/// `all`, with `some` in place of the values of those children from `column` on that are oriented.
BVH_INLINE float4 bvh_with_oriented(float4 all, uint column, BvhOriented boxes, float some) {
    return (uint4)(0, 1, 2, 3) == column ? (float4)some : all;
}

#else

#define BVH_FOR_ORIENTED(column, node) for (uint column = 0; column == 0 && bvh_has_oriented(node); ++column)

BVH_INLINE float16 bvh_with_oriented(float16 all, uint column, BvhOriented boxes, float16 some) {
    return boxes.w > boxes.taper ? some : all;
}

#endif

/// Into each box's frame.
BVH_INLINE BvhVector bvh_rotate(BvhOriented boxes, float3 v) {
    const BvhVector once = bvh_cross(boxes.axis, (BvhVector){v.x, v.y, v.z});
    const BvhVector twice = bvh_cross(boxes.axis, once);
    return (BvhVector){v.x + 2 * (boxes.w * once.x + twice.x), v.y + 2 * (boxes.w * once.y + twice.y),
                       v.z + 2 * (boxes.w * once.z + twice.z)};
}

#endif
