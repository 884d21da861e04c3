// The triangles that a ray crosses, in any order, and winding numbers. For your own kernels, like traverse.cl.
#ifndef CLBUF_BVH_CROSSINGS_CL
#define CLBUF_BVH_CROSSINGS_CL

#include "pending.cl"
#include "ray.cl"

typedef struct {
    uint triangle;
    /// +1 where the ray leaves through the triangle's front, and -1 where it enters.
    int sign;
} BvhCrossing;

/// A ray's progress through the tree.
typedef struct {
    BvhRay ray;
    /// In the tree's units.
    float max_distance;
    /// The current leaf, with a bit for each crossed triangle not yet given, and one for each that the ray would leave.
    uint leaf, crossed, leaving;
    BvhPending pending;
} BvhCrossings;

BVH_INLINE void bvh_cross_node(BvhCrossings* walk, global const float* tree, uint link) {
    global const float* node = tree + bvh_node_word(link);
    bvh_pending_add(&walk->pending, node, bvh_ray_to_children(&walk->ray, node) < walk->max_distance);
}

BVH_INLINE void bvh_cross_leaf(BvhCrossings* walk, global const float* tree, uint link) {
    const BvhRay* ray = &walk->ray;
    const uint count = bvh_leaf_count(link);
    walk->leaf = link;
    walk->leaving = 0;
    uint at = 0;
    do {
        const BvhTriangles triangles = bvh_load_triangles(tree + bvh_leaf_word(tree, link), count, at, ray->axes);
        const BvhRayHits hits = bvh_ray_to_triangles(ray, triangles, true);
        walk->crossed |= bvh_bits(triangles.present & (hits.place.measure < walk->max_distance)) << at;
        walk->leaving |= bvh_bits(hits.is_leaving) << at;
        at += BVH_LANES;
    } while (at < count);
}

/// A ray that is not finite, or has no direction, has no crossings. One at `max_distance` itself does not count.
BVH_INLINE void bvh_start_crossings(BvhCrossings* walk, global const float* tree, float3 origin, float3 direction,
                                    float min_distance, float max_distance) {
    walk->ray = bvh_make_ray(origin, direction, min_distance, bvh_header(tree)->scale);
    walk->max_distance = max_distance * bvh_header(tree)->scale;
    walk->crossed = 0;
    bvh_pending_start(&walk->pending, bvh_is_ray(origin, direction) & !bvh_holds_points(tree));
}

/// Gives another crossing, or returns false at the end. One through a shared edge or vertex is given once.
BVH_INLINE bool bvh_next_crossing(BvhCrossings* walk, global const float* tree, BvhCrossing* crossing) {
    while (walk->crossed == 0) {
        if (walk->pending.size == 0) {
            return false;
        }
        const uint link = walk->pending.links[--walk->pending.size];
        if (link < BVH_LEAF) {
            bvh_cross_node(walk, tree, link);
        } else if (link != BVH_NO_LINK) {
            bvh_cross_leaf(walk, tree, link);
        }
    }
    const uint at = bvh_take_bit(&walk->crossed);
    const size_t word = bvh_leaf_word(tree, walk->leaf) + bvh_index_word(bvh_leaf_count(walk->leaf), at);
    crossing->triangle = as_uint(tree[word]) & BVH_INDEX_BITS;
    crossing->sign = (int)(walk->leaving >> at & 1) * 2 - 1;
    return true;
}

/// The sum of sign times weight over a ray's crossings: with weights of 1, it is 1 inside a closed, outward mesh.
BVH_INLINE int bvh_winding(global const float* tree, global const char* weights, float3 origin, float3 direction,
                           float min_distance, float max_distance) {
    BvhCrossings walk;
    bvh_start_crossings(&walk, tree, origin, direction, min_distance, max_distance);
    int winding = 0;
    BvhCrossing crossing;
    while (bvh_next_crossing(&walk, tree, &crossing)) {
        winding += crossing.sign * weights[crossing.triangle];
    }
    return winding;
}

#endif
