// Oriented boxes, which fit a bundle of slivers however it lies.
#ifndef CLBUF_BVH_ORIENTED_CL
#define CLBUF_BVH_ORIENTED_CL

#include "layout.cl"

/// A unit quaternion for each child.
typedef struct {
    BvhChildVector axis;
    BvhChildFloat w;
} BvhRotations;

BVH_INLINE BvhChildInt bvh_is_oriented(global const float* node) {
    return bvh_row(node, BVH_SLAB_ROW) > bvh_row(node, BVH_SLAB_ROW + 1);
}

BVH_INLINE bool bvh_has_oriented(global const float* node) {
    return bvh_any_child(bvh_is_oriented(node));
}

BVH_INLINE BvhRotations bvh_rotations(global const float* node) {
    return (BvhRotations){bvh_rows(node, BVH_ROTATION_ROW, BVH_XYZ), bvh_row(node, BVH_ROTATION_ROW + 3)};
}

BVH_INLINE BvhChildVector bvh_child_cross(BvhChildVector a, BvhChildVector b) {
    return (BvhChildVector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Into each child's frame.
BVH_INLINE BvhChildVector bvh_rotate(BvhRotations rotations, BvhChildVector v) {
    const BvhChildVector once = bvh_child_cross(rotations.axis, v);
    const BvhChildVector twice = bvh_child_cross(rotations.axis, once);
    return (BvhChildVector){v.x + 2 * (rotations.w * once.x + twice.x), v.y + 2 * (rotations.w * once.y + twice.y),
                            v.z + 2 * (rotations.w * once.z + twice.z)};
}

/// The largest magnitude among the six sides of each child's box.
BVH_INLINE BvhChildFloat bvh_largest_sides(global const float* node) {
    const BvhChildFloat low = BVH_MIN(BVH_MIN(bvh_row(node, 0), bvh_row(node, 2)), bvh_row(node, 4));
    const BvhChildFloat high = BVH_MAX(BVH_MAX(bvh_row(node, 1), bvh_row(node, 3)), bvh_row(node, 5));
    return BVH_MAX(-low, high);
}

#endif
