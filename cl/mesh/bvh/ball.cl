// The points of a cloud that lie within a radius, in any order. Part of traverse.cl.
#ifndef CLBUF_BVH_BALL_CL
#define CLBUF_BVH_BALL_CL

#include "cloud_leaf.cl"
#include "hit.cl"
#include "pending.cl"
#include "point.cl"

/// A ball's progress through the tree.
typedef struct {
    float radius;
    /// In the tree's units.
    float3 centre;
    /// The factor on the tree's lengths that keeps the radius's square in range, and a little more than that square.
    float zoom, limit;
    /// The current leaf, and a bit for each of its points that may be inside and has not been given.
    uint leaf, left;
    BvhPending pending;
} BvhBall;

/// A ball whose centre is not finite holds no points, and nor does one in a tree of triangles.
BVH_INLINE void bvh_start_ball(BvhBall* ball, global const float* tree, float3 centre, float radius) {
    const float scale = bvh_header(tree)->scale;
    const float reach = BVH_MIN(radius * scale, 0x1p126f);
    ball->radius = radius;
    ball->centre = centre * scale;
    ball->zoom = bvh_lane(bvh_shrinking(reach, 32), 0);
    ball->limit = (reach * ball->zoom) * (reach * ball->zoom) * (1 + 4 * BVH_SLACK) + 2 * FLT_MIN;
    ball->left = 0;
    bvh_pending_start(&ball->pending, bvh_is_finite(centre) & (radius >= 0) & bvh_holds_points(tree));
}

/// Gives the link of another leaf that the ball reaches, or BVH_NO_LINK at the end.
BVH_INLINE uint bvh_next_leaf_in_ball(BvhBall* ball, global const float* tree) {
    while (ball->pending.size != 0) {
        const uint link = ball->pending.links[--ball->pending.size];
        if (link < BVH_LEAF) {
            global const float* node = tree + bvh_node_word(link);
            bvh_pending_add(&ball->pending, node, bvh_point_to_children(ball->centre, ball->zoom, node) < ball->limit);
        } else if (link != BVH_NO_LINK) {
            return link;
        }
    }
    return BVH_NO_LINK;
}

/// A bit for each point of the current leaf that is inside the ball, or within rounding of it.
BVH_INLINE uint bvh_bits_in_ball(const BvhBall* ball, global const float* tree) {
    const uint count = bvh_leaf_count(ball->leaf);
    uint bits = 0;
    for (uint at = 0; at < count; at += BVH_LANES) {
        const BvhPoints points = bvh_load_points(tree + bvh_leaf_word(tree, ball->leaf), count, at);
        const BvhVector way = bvh_ways_to_points(ball->centre, ball->zoom, points);
        bits |= bvh_bits(points.present & (bvh_dot(way, way) < ball->limit)) << at;
    }
    return bits;
}

/// Gives another point within the radius, inclusive, or returns false at the end.
BVH_INLINE bool bvh_next_in_ball(BvhBall* ball, global const float* tree, BvhNearPoint* found) {
    do {
        while (ball->left == 0) {
            ball->leaf = bvh_next_leaf_in_ball(ball, tree);
            if (ball->leaf == BVH_NO_LINK) {
                return false;
            }
            ball->left = bvh_bits_in_ball(ball, tree);
        }
        const float4 words = bvh_point_words(tree + bvh_leaf_word(tree, ball->leaf), bvh_leaf_count(ball->leaf),
                                             bvh_take_bit(&ball->left));
        // Each point has a zoom of its own, since one ball may hold both the core and its strays.
        const float zoom = bvh_lane(bvh_shrinking(bvh_largest_magnitude(words.xyz - ball->centre), 32), 0);
        const float3 way = (words.xyz - ball->centre) * zoom;
        found->distance = sqrt(way.x * way.x + way.y * way.y + way.z * way.z) / zoom / bvh_header(tree)->scale;
        found->index = as_uint(words.w) & BVH_INDEX_BITS;
    } while (!(found->distance <= ball->radius));
    return true;
}

#endif
