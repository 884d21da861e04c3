// The bounds of a node, from those of its children.
#ifndef CLBUF_BVH_NODE_BOUNDS_CL
#define CLBUF_BVH_NODE_BOUNDS_CL

#include "bounds.cl"
#include "oriented.cl"

/// The least that `factor` times a value can be, for values in the interval in `row` and the row after it.
BVH_INLINE BvhChildFloat least_product(BvhChildFloat factor, global const float* node, uint row) {
    return factor * (factor < 0 ? bvh_row(node, row + 1) : bvh_row(node, row));
}

BVH_INLINE BvhChildFloat least_in_boxes(global const float* node, BvhChildVector direction) {
    return least_product(direction.x, node, 0) + least_product(direction.y, node, 2) +
           least_product(direction.z, node, 4);
}

/// A bound on each child's offsets along `direction`. An aligned child has two: that of its box, and that for which its
/// slab holds the part along its normal, and its box the rest.
BVH_INLINE BvhChildFloat least_offsets(global const float* node, float3 direction) {
    const BvhChildVector normal = bvh_rows(node, BVH_NORMAL_ROW, BVH_XYZ);
    const BvhChildFloat shared = bvh_along(normal, direction);
    const BvhChildVector rest = {direction.x - shared * normal.x, direction.y - shared * normal.y,
                                 direction.z - shared * normal.z};
    const BvhChildFloat with_slab = least_product(shared, node, BVH_SLAB_ROW) + least_in_boxes(node, rest);
    const BvhChildFloat without = least_in_boxes(node, bvh_for_each_child(direction));
    BvhChildFloat least = BVH_MAX(with_slab, without);
    if (bvh_has_oriented(node)) {
        BvhChildVector rotated = bvh_rotate(bvh_rotations(node), bvh_for_each_child(direction));
        rotated.x -= fabs(rotated.y) * bvh_row(node, BVH_TAPER_ROW);
        least = bvh_is_oriented(node) ? least_in_boxes(node, rotated) : least;
    }
    return bvh_row(node, 0) < INFINITY ? least : (BvhChildFloat)INFINITY;
}

/// The least offset of any child along `direction`, and the greatest.
BVH_INLINE float2 range_along(global const float* node, float3 direction) {
    return range_of(least_offsets(node, direction), -least_offsets(node, -direction));
}

/// The direction that each oriented child rotates onto `axis`.
BVH_INLINE BvhChildVector child_axes(global const float* node, float3 axis) {
    const BvhRotations rotations = bvh_rotations(node);
    return bvh_rotate((BvhRotations){rotations.axis, -rotations.w}, bvh_for_each_child(axis));
}

/// A vector from end to end of each oriented child.
BVH_INLINE BvhChildVector lengths_in_node(global const float* node) {
    const BvhChildVector x = child_axes(node, (float3)(1, 0, 0));
    const BvhChildInt counts = bvh_is_oriented(node);
    const BvhChildFloat length = counts ? bvh_row(node, 1) - bvh_row(node, 0) : (BvhChildFloat)0;
    return (BvhChildVector){counts ? x.x * length : length, counts ? x.y * length : length,
                            counts ? x.z * length : length};
}

BVH_INLINE BvhChildVector child_normals(global const float* node) {
    const BvhChildVector own = bvh_rows(node, BVH_NORMAL_ROW, BVH_XYZ);
    if (!bvh_has_oriented(node)) {
        return own;
    }
    const BvhChildInt is_oriented = bvh_is_oriented(node);
    const BvhChildVector z = child_axes(node, (float3)(0, 0, 1));
    return (BvhChildVector){is_oriented ? z.x : own.x, is_oriented ? z.y : own.y, is_oriented ? z.z : own.z};
}

BVH_INLINE Bounds bounds_of_node(global const float* node) {
    const float3 normal = unit_vector(sum_facing_first(child_normals(node)));
    // Aligned children give the box as they are. Oriented ones must be measured along each axis, as for the slab.
    float4 lows = least_of(bvh_row(node, 0), bvh_row(node, 2), bvh_row(node, 4), 0);
    float4 highs = -least_of(-bvh_row(node, 1), -bvh_row(node, 3), -bvh_row(node, 5), 0);
#pragma unroll 1
    for (int row = bvh_has_oriented(node) ? 0 : 3; row < 4; ++row) {
        const int4 is_row = (int4)(0, 1, 2, 3) == row;
        const float2 range = range_along(node, row == 3 ? normal : is_row.xyz ? (float3)1 : (float3)0);
        lows = is_row ? (float4)range.x : lows;
        highs = is_row ? (float4)range.y : highs;
    }
    const Bounds bounds = box_and_slab(normal, lows, -highs);
    const float slack = bvh_has_oriented(node) ? 2 * BVH_SLACK * largest_coordinate(bounds.box) : 0;
    return (Bounds){grown(bounds.box, slack), bounds.slab};
}

#endif
