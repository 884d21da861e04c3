// Squared distances from a point to boxes and to triangles.
#ifndef CLBUF_BVH_POINT_CL
#define CLBUF_BVH_POINT_CL

#include "oriented.cl"

/// A place on each lane's triangle, and what the query minimises: a squared distance, or a length along a ray.
typedef struct {
    BvhFloat measure, u, v;
} BvhPlace;

BVH_INLINE BvhPlace bvh_choose(BvhInt condition, BvhPlace a, BvhPlace b) {
    return (BvhPlace){condition ? a.measure : b.measure, condition ? a.u : b.u, condition ? a.v : b.v};
}

/// How far each value lies above or, if negative, below the interval in `row` and the row after it.
BVH_INLINE BvhChildFloat bvh_beyond(BvhChildFloat value, global const float* node, uint row) {
    const BvhChildFloat not_below = BVH_MAX(value, bvh_row(node, row));
    return value - BVH_MIN(not_below, bvh_row(node, row + 1));
}

BVH_INLINE BvhFloat bvh_clamp(BvhFloat value, BvhFloat low, BvhFloat high) {
    const BvhFloat not_below = BVH_MAX(value, low);
    return BVH_MIN(not_below, high);
}

/// Straight to the box's ends and faces, and from there to its tapered sides.
BVH_INLINE BvhFloat bvh_point_to_oriented(float3 point, float zoom, BvhOriented boxes) {
    const BvhVector rotated = bvh_rotate(boxes, point);
    const BvhFloat x = bvh_clamp(rotated.x, boxes.low.x, boxes.high.x);
    const BvhFloat y = bvh_clamp(rotated.y, boxes.low.y - boxes.taper * x, boxes.high.y + boxes.taper * x);
    const BvhFloat z = bvh_clamp(rotated.z, boxes.low.z, boxes.high.z);
    const BvhVector way = bvh_times(bvh_minus(rotated, (BvhVector){x, y, z}), zoom);
    return way.x * way.x + way.y * way.y * (1 - boxes.taper * boxes.taper) + way.z * way.z;
}

/// Straight to the slab, and from there to the box.
BVH_INLINE BvhChildFloat bvh_point_to_aligned(float3 point, float zoom, global const float* node) {
    const BvhChildVector normal = bvh_rows(node, BVH_NORMAL_ROW, BVH_XYZ);
    const BvhChildFloat height = bvh_beyond(bvh_along(normal, point), node, BVH_SLAB_ROW);
    const BvhChildFloat x = bvh_beyond(point.x - height * normal.x, node, 0) * zoom;
    const BvhChildFloat y = bvh_beyond(point.y - height * normal.y, node, 2) * zoom;
    const BvhChildFloat z = bvh_beyond(point.z - height * normal.z, node, 4) * zoom;
    return (height * zoom) * (height * zoom) + x * x + y * y + z * z;
}

/// A bound on the square of `zoom` times the distance to each child.
BVH_INLINE BvhChildFloat bvh_point_to_children(float3 point, float zoom, global const float* node) {
    BvhChildFloat bounds = bvh_point_to_aligned(point, 1, node);
    if (zoom < 1) {
        bounds = bvh_point_to_aligned(point, zoom, node);
    }
    BVH_FOR_ORIENTED(column, node) {
        const BvhOriented boxes = bvh_load_oriented(node, column);
        bounds = bvh_with_oriented(bounds, column, boxes, bvh_point_to_oriented(point, zoom, boxes));
    }
    return bounds;
}

/// The multiple of `direction` that is nearest to `offset`. Not finite for a zero direction.
BVH_INLINE BvhFloat bvh_project(BvhVector offset, BvhVector direction) {
    return BVH_QUICK_DIVIDE(bvh_dot(offset, direction), bvh_dot(direction, direction));
}

/// `offset` leads from the edge's start to the point. `u` runs along the edge, and `v` is exactly 1 - u.
BVH_INLINE BvhPlace bvh_point_to_edge(BvhVector offset, BvhVector edge) {
    const BvhFloat along = bvh_project(offset, edge);
    const BvhFloat after_start = BVH_MAX(along, (BvhFloat)0);
    // The end itself gives exactly 1, even where division is rough.
    const BvhInt is_before_end = (after_start < 1) & (bvh_dot(offset, edge) < bvh_dot(edge, edge));
    const BvhFloat within = is_before_end ? after_start : (BvhFloat)1;
    const BvhVector rest = bvh_minus_times(offset, within, edge);
    return (BvhPlace){bvh_dot(rest, rest), within, 1 - within};
}

/// Its error grows with the distance to corner A and, along the edge BC, to B.
BVH_INLINE BvhPlace bvh_point_to_triangles(float3 point, BvhTriangles triangles) {
    const BvhVector p = {point.x, point.y, point.z};
    const BvhVector ab = bvh_minus(triangles.b, triangles.a);
    const BvhVector ac = bvh_minus(triangles.c, triangles.a);
    const BvhVector ap = bvh_minus(p, triangles.a);

    const BvhPlace on_ab = bvh_point_to_edge(ap, ab);
    const BvhPlace on_bc = bvh_point_to_edge(bvh_minus(p, triangles.b), bvh_minus(triangles.c, triangles.b));
    const BvhPlace on_ac = bvh_point_to_edge(ap, ac);
    BvhPlace edge = {on_ab.measure, on_ab.u, 0};
    edge = bvh_choose(on_bc.measure < edge.measure, (BvhPlace){on_bc.measure, on_bc.v, 1 - on_bc.v}, edge);
    edge = bvh_choose(on_ac.measure < edge.measure, (BvhPlace){on_ac.measure, 0, on_ac.u}, edge);

    // Modified Gram-Schmidt stays accurate on slivers, where a normal or the normal equations do not. A triangle
    // without area gives NaN, which is not inside.
    const BvhFloat p_along = bvh_project(ap, ab);
    const BvhFloat c_along = bvh_project(ac, ab);
    const BvhVector p_across = bvh_minus_times(ap, p_along, ab);
    const BvhVector c_across = bvh_minus_times(ac, c_along, ab);
    const BvhFloat toward_c = bvh_project(p_across, c_across);
    const BvhVector height = bvh_minus_times(p_across, toward_c, c_across);
    const BvhPlace face = {bvh_dot(height, height), p_along - toward_c * c_along, toward_c};

    // The face wins a tie within rounding, but not against an exact zero.
    const BvhInt inside = (face.u > 0) & (face.v > 0) & (face.u + face.v < 1);
    return bvh_choose(inside & (face.measure < edge.measure * (1 + BVH_SLACK)), face, edge);
}

#endif
