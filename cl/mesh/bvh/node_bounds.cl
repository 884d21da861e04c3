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

BVH_INLINE BvhFloat least_in_oriented(BvhOriented boxes, float3 direction) {
    BvhVector way = bvh_rotate(boxes, direction);
    way.x -= fabs(way.y) * boxes.taper;
    return way.x * (way.x < 0 ? boxes.high.x : boxes.low.x) + way.y * (way.y < 0 ? boxes.high.y : boxes.low.y) +
           way.z * (way.z < 0 ? boxes.high.z : boxes.low.z);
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
    BVH_FOR_ORIENTED(column, node) {
        const BvhOriented boxes = bvh_load_oriented(node, column);
        least = bvh_with_oriented(least, column, boxes, least_in_oriented(boxes, direction));
    }
    return bvh_row(node, 0) < INFINITY ? least : (BvhChildFloat)INFINITY;
}

/// The least offset of any child along `direction`, and the greatest.
BVH_INLINE float2 range_along(global const float* node, float3 direction) {
    return range_of(least_offsets(node, direction), -least_offsets(node, -direction));
}

/// `others`, but for each oriented child the normal of its box or, with `is_length`, a vector from end to end of it.
BVH_INLINE BvhChildVector with_oriented_axes(BvhChildVector others, global const float* node, bool is_length) {
    BVH_FOR_ORIENTED(column, node) {
        const BvhOriented boxes = bvh_load_oriented(node, column);
        BvhOriented inverse = boxes;
        inverse.w = -boxes.w;
        const BvhVector axis = is_length ? bvh_times(bvh_rotate(inverse, (float3)(1, 0, 0)), boxes.high.x - boxes.low.x)
                                         : bvh_rotate(inverse, (float3)(0, 0, 1));
        others = (BvhChildVector){bvh_with_oriented(others.x, column, boxes, axis.x),
                                  bvh_with_oriented(others.y, column, boxes, axis.y),
                                  bvh_with_oriented(others.z, column, boxes, axis.z)};
    }
    return others;
}

BVH_INLINE BvhChildVector lengths_in_node(global const float* node) {
    return with_oriented_axes((BvhChildVector){0, 0, 0}, node, true);
}

BVH_INLINE Bounds bounds_of_node(global const float* node) {
    const float3 normal =
        unit_vector(sum_facing_first(with_oriented_axes(bvh_rows(node, BVH_NORMAL_ROW, BVH_XYZ), node, false)));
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
