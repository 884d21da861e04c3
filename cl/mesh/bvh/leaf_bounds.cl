// The bounds of a leaf, from its triangles.
#ifndef CLBUF_BVH_LEAF_BOUNDS_CL
#define CLBUF_BVH_LEAF_BOUNDS_CL

#include "bounds.cl"

/// A leaf is held as this many BvhTriangles.
#define LEAF_PARTS ((BVH_LEAF_SIZE + BVH_LANES - 1) / BVH_LANES)
#define FOR_EACH_PART(part) _Pragma("unroll") for (uint part = 0; part < LEAF_PARTS; ++part)

/// The range of some values in each lane.
typedef struct {
    BvhFloat low, high;
} Span;

/// Grows a span around a value for each corner, give or take that corner's slack.
BVH_INLINE Span spanning(Span span, BvhInt present, BvhVector values, BvhVector slack) {
    const BvhVector lows = bvh_minus(values, slack);
    const BvhVector highs = {values.x + slack.x, values.y + slack.y, values.z + slack.z};
    const BvhFloat low = BVH_MIN(BVH_MIN(lows.x, lows.y), BVH_MIN(lows.z, span.low));
    const BvhFloat high = BVH_MAX(BVH_MAX(highs.x, highs.y), BVH_MAX(highs.z, span.high));
    return (Span){present ? low : span.low, present ? high : span.high};
}

BVH_INLINE Span span_along(const BvhTriangles* parts, float3 direction) {
    const BvhVector along = {direction.x, direction.y, direction.z};
    Span span = {INFINITY, -INFINITY};
    FOR_EACH_PART(part) {
        const BvhTriangles some = parts[part];
        const BvhVector offsets = {bvh_dot(some.a, along), bvh_dot(some.b, along), bvh_dot(some.c, along)};
        span = spanning(span, some.present, offsets, (BvhVector){0, 0, 0});
    }
    return span;
}

/// The largest coordinate of each of the corners A, B and C.
BVH_INLINE BvhVector corner_norms(BvhTriangles triangles) {
    return (BvhVector){bvh_max_norm(triangles.a), bvh_max_norm(triangles.b), bvh_max_norm(triangles.c)};
}

/// Adds `more` to `sum`, reversed if need be to agree with it.
BVH_INLINE BvhVector plus_facing(BvhVector sum, BvhInt present, BvhVector more) {
    const BvhFloat sign = LEAF_PARTS > 1 && bvh_bits(bvh_dot(sum, more) < 0) ? 1 : -1;
    return bvh_select(present, bvh_minus_times(sum, sign, more), sum);
}

/// Each is as long as twice its triangle's area, but shorter where that would overflow.
BVH_INLINE BvhVector normals_of(BvhTriangles triangles) {
    const BvhFloat shrinking = bvh_shrinking(bvh_max_norm(corner_norms(triangles)), 32);
    const BvhVector ab = bvh_times(bvh_minus(triangles.b, triangles.a), shrinking);
    const BvhVector ac = bvh_times(bvh_minus(triangles.c, triangles.a), shrinking);
    return bvh_cross(ab, ac);
}

BVH_INLINE BvhVector longer_of(BvhVector a, BvhVector b) {
    return bvh_select(bvh_max_norm(a) > bvh_max_norm(b), a, b);
}

BVH_INLINE BvhVector longest_edges(BvhTriangles triangles) {
    return longer_of(longer_of(bvh_minus(triangles.b, triangles.a), bvh_minus(triangles.c, triangles.b)),
                     bvh_minus(triangles.a, triangles.c));
}

/// A vector along each triangle's longest edge.
BVH_INLINE BvhChildVector lengths_in_leaf(const BvhTriangles* parts) {
    BvhVector lengths = {0, 0, 0};
    FOR_EACH_PART(part) {
        lengths = plus_facing(lengths, parts[part].present, longest_edges(parts[part]));
    }
    return (BvhChildVector){lengths.x, lengths.y, lengths.z};
}

/// `has_slivers` tells whether the triangles fill so little of their box that an oriented one is worth a try.
BVH_INLINE Bounds bounds_of_leaf(const BvhTriangles* parts, bool* has_slivers) {
    Span x = {INFINITY, -INFINITY}, y = x, z = x;
    BvhVector normals = {0, 0, 0};
    FOR_EACH_PART(part) {
        const BvhTriangles some = parts[part];
        // Each corner has its own slack, so that a far one does not widen the box at its near end.
        const BvhVector slack = bvh_times(corner_norms(some), BVH_SLACK);
        x = spanning(x, some.present, (BvhVector){some.a.x, some.b.x, some.c.x}, slack);
        y = spanning(y, some.present, (BvhVector){some.a.y, some.b.y, some.c.y}, slack);
        z = spanning(z, some.present, (BvhVector){some.a.z, some.b.z, some.c.z}, slack);
        normals = plus_facing(normals, some.present, normals_of(some));
    }
    const float3 twice_area =
        sum_facing_first((BvhChildVector){normals.x, normals.y, normals.z}) * ((float)BVH_LANES / CLBUF_BVH_WIDTH);
    const float3 normal = unit_vector(twice_area);
    const Span offset = span_along(parts, normal);
    const Bounds aligned = box_and_slab(normal, least_of(x.low, y.low, z.low, offset.low),
                                        least_of(-x.high, -y.high, -z.high, -offset.high));
    const float side = longest_side(aligned.box);
    *has_slivers = bvh_largest_magnitude(twice_area) < side * side / 8;
    return aligned;
}

#endif
