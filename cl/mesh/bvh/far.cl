// Distances where the point, or a triangle's corner, lies far from the rest. Such a triangle is measured from its
// nearest corner, so that the far ones' rounding does not matter, and is cut short where its squares would overflow.
#ifndef CLBUF_BVH_FAR_CL
#define CLBUF_BVH_FAR_CL

#include "point.cl"

typedef struct {
    /// From the query point.
    BvhVector offset;
    /// 0, 1 or 2, for A, B or C.
    BvhInt name;
} BvhCorner;

BVH_INLINE void bvh_put_nearer_first(BvhCorner* first, BvhCorner* second) {
    const BvhInt swaps = bvh_max_norm(second->offset) < bvh_max_norm(first->offset);
    const BvhCorner nearer = {bvh_select(swaps, second->offset, first->offset), swaps ? second->name : first->name};
    *second = (BvhCorner){bvh_select(swaps, first->offset, second->offset), swaps ? first->name : second->name};
    *first = nearer;
}

/// How the triangles that are measured stand in for the real ones.
typedef struct {
    /// The names of the corners that became B and C, and the share of the way from the new A to each that is kept.
    BvhInt b_name, c_name;
    BvhFloat b_share, c_share;
    /// The factor on all lengths.
    BvhFloat shrinking;
} BvhStandIn;

/// Moves the triangles so that the point is at the origin, multiplies them by `zoom`, and makes them safe to measure.
BVH_INLINE BvhStandIn bvh_make_stand_in(float3 point, float zoom, BvhTriangles* triangles) {
    const BvhVector p = {point.x, point.y, point.z};
    BvhCorner a = {bvh_minus(triangles->a, p), 0};
    BvhCorner b = {bvh_minus(triangles->b, p), 1};
    BvhCorner c = {bvh_minus(triangles->c, p), 2};
    bvh_put_nearer_first(&a, &b);
    bvh_put_nearer_first(&b, &c);
    bvh_put_nearer_first(&a, &b);

    const BvhFloat shrinking = bvh_shrinking(bvh_max_norm(a.offset) * zoom, 32);
    const BvhVector near_b = bvh_times(b.offset, shrinking * zoom);
    const BvhVector near_c = bvh_times(c.offset, shrinking * zoom);
    // What is cut off lies 2^27 times as far away as A does.
    const BvhFloat b_share = bvh_shrinking(bvh_max_norm(near_b), 60);
    const BvhFloat c_share = bvh_shrinking(bvh_max_norm(near_c), 60);
    triangles->a = bvh_times(a.offset, shrinking * zoom);
    triangles->b = bvh_minus_times(bvh_times(near_b, b_share), b_share - 1, triangles->a);
    triangles->c = bvh_minus_times(bvh_times(near_c, c_share), c_share - 1, triangles->a);
    return (BvhStandIn){b.name, c.name, b_share, c_share, shrinking};
}

/// The real triangle's weight for the corner of this name.
BVH_INLINE BvhFloat bvh_real_weight(BvhStandIn stand_in, BvhPlace place, int name) {
    const BvhFloat of_b = place.u * stand_in.b_share;
    const BvhFloat of_c = place.v * stand_in.c_share;
    const BvhFloat of_a = 1 - of_b - of_c;
    return stand_in.b_name == name ? of_b : stand_in.c_name == name ? of_c : BVH_MAX(of_a, (BvhFloat)0);
}

BVH_INLINE BvhPlace bvh_real_place(BvhStandIn stand_in, BvhPlace place) {
    const BvhFloat v = bvh_real_weight(stand_in, place, 2);
    const BvhInt is_on_bc = bvh_real_weight(stand_in, place, 0) == 0;
    const BvhFloat u = is_on_bc ? 1 - v : bvh_real_weight(stand_in, place, 1);
    return (BvhPlace){place.measure / stand_in.shrinking / stand_in.shrinking, u, is_on_bc ? 1 - u : v};
}

/// The square of `zoom` times the distance to each triangle of a leaf.
BVH_INLINE BvhPlace bvh_point_to_any_triangles(float3 point, float zoom, BvhTriangles triangles) {
    const bool is_far = bvh_has_far_corner(triangles) | (zoom < 1);
    BvhStandIn stand_in;
    if (is_far) {
        stand_in = bvh_make_stand_in(point, zoom, &triangles);
        point = 0;
    }
    const BvhPlace place = bvh_point_to_triangles(point, triangles);
    return is_far ? bvh_real_place(stand_in, place) : place;
}

#endif
