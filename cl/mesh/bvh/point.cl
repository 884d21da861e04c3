// Squared distances from a point to boxes and to triangles.
#ifndef CLBUF_BVH_POINT_CL
#define CLBUF_BVH_POINT_CL

#include "layout.cl"

/// A place on each lane's triangle, and what the query minimises: a squared distance, or a length along a ray.
typedef struct {
    BvhFloat measure, u, v;
} BvhPlace;

BVH_INLINE BvhPlace bvh_choose(BvhInt condition, BvhPlace a, BvhPlace b) {
    return (BvhPlace){condition ? a.measure : b.measure, condition ? a.u : b.u, condition ? a.v : b.v};
}

/// How far each value lies above or, if negative, below the interval in `row` and the row after it.
BVH_INLINE BvhChildFloat bvh_beyond(global const float* node, uint row, BvhChildFloat value) {
    const BvhChildFloat not_below = BVH_MAX(value, bvh_row(node, row));
    return value - BVH_MIN(not_below, bvh_row(node, row + 1));
}

/// A bound on the squared distance to what each box and slab share: straight to the slab, and from there to the box.
BVH_INLINE BvhChildFloat bvh_point_to_children(float3 point, global const float* node) {
    const BvhChildFloat normal_x = bvh_row(node, BVH_NORMAL_ROW);
    const BvhChildFloat normal_y = bvh_row(node, BVH_NORMAL_ROW + 1);
    const BvhChildFloat normal_z = bvh_row(node, BVH_NORMAL_ROW + 2);
    const BvhChildFloat height =
        bvh_beyond(node, BVH_SLAB_ROW, normal_x * point.x + normal_y * point.y + normal_z * point.z);
    const BvhChildFloat x = bvh_beyond(node, 0, point.x - height * normal_x);
    const BvhChildFloat y = bvh_beyond(node, 2, point.y - height * normal_y);
    const BvhChildFloat z = bvh_beyond(node, 4, point.z - height * normal_z);
    return height * height + x * x + y * y + z * z;
}

/// The multiple of `direction` that is nearest to `offset`. Not finite for a zero direction.
BVH_INLINE BvhFloat bvh_project(BvhVector offset, BvhVector direction) {
#ifdef __NV_CL_C_VERSION
    // Good to two units in the last place there; elsewhere its accuracy is not promised.
    return native_divide(bvh_dot(offset, direction), bvh_dot(direction, direction));
#else
    return bvh_dot(offset, direction) / bvh_dot(direction, direction);
#endif
}

/// `offset` leads from the edge's start to the point. `u` runs along the edge, and `v` is exactly 1 - u.
BVH_INLINE BvhPlace bvh_point_to_edge(BvhVector offset, BvhVector edge) {
    const BvhFloat along = bvh_project(offset, edge);
    const BvhFloat after_start = BVH_MAX(along, (BvhFloat)0);
    const BvhFloat within = BVH_MIN(after_start, (BvhFloat)1);
    const BvhVector rest = bvh_minus_times(offset, within, edge);
    return (BvhPlace){bvh_dot(rest, rest), within, 1 - within};
}

BVH_INLINE BvhPlace bvh_point_to_triangles(float3 point, BvhTriangles triangles) {
    const BvhVector p = {point.x, point.y, point.z};
    const BvhVector ab = bvh_minus(triangles.b, triangles.a);
    const BvhVector ca = bvh_minus(triangles.a, triangles.c);
    const BvhVector ap = bvh_minus(p, triangles.a);

    const BvhPlace on_ab = bvh_point_to_edge(ap, ab);
    const BvhPlace on_bc = bvh_point_to_edge(bvh_minus(p, triangles.b), bvh_minus(triangles.c, triangles.b));
    const BvhPlace on_ca = bvh_point_to_edge(bvh_minus(p, triangles.c), ca);
    BvhPlace edge = {on_ab.measure, on_ab.u, 0};
    edge = bvh_choose(on_bc.measure < edge.measure, (BvhPlace){on_bc.measure, on_bc.v, 1 - on_bc.v}, edge);
    edge = bvh_choose(on_ca.measure < edge.measure, (BvhPlace){on_ca.measure, 0, on_ca.v}, edge);

    // Modified Gram-Schmidt stays accurate on slivers, where a normal or the normal equations do not. A triangle
    // without area gives NaN, which is not inside.
    const BvhFloat p_along = bvh_project(ap, ab);
    const BvhFloat c_along = bvh_project(ca, ab);
    const BvhVector p_across = bvh_minus_times(ap, p_along, ab);
    const BvhVector c_across = bvh_minus_times(ca, c_along, ab);
    const BvhFloat toward_a = bvh_project(p_across, c_across);
    const BvhVector height = bvh_minus_times(p_across, toward_a, c_across);
    const BvhPlace face = {bvh_dot(height, height), p_along - toward_a * c_along, -toward_a};

    // The face wins a tie within rounding, but not against an exact zero.
    const BvhInt inside = (face.u > 0) & (face.v > 0) & (face.u + face.v < 1);
    return bvh_choose(inside & (face.measure < edge.measure * (1 + BVH_SLACK)), face, edge);
}

#endif
