// One query's progress through the tree. Every `goal` is a constant, so each use compiles to just its own case.
#ifndef CLBUF_BVH_SEARCH_CL
#define CLBUF_BVH_SEARCH_CL

#include "cloud_leaf.cl"
#include "far.cl"
#include "hit.cl"
#include "ranking.cl"
#include "ray.cl"
#include "walk.cl"

/// A subtree is passed over unless it may be nearer than the best so far by this share. Otherwise a distant point, to
/// which rounding makes many triangles equally near, would visit them all.
#define BVH_TIE 0x1p-21f

typedef enum { BVH_CLOSEST_POINT, BVH_NEAREST_POINTS, BVH_FIRST_HIT, BVH_ANY_HIT, BVH_ALL_HITS } BvhGoal;

BVH_INLINE bool bvh_is_for_rays(BvhGoal goal) {
    return goal >= BVH_FIRST_HIT;
}

typedef struct {
    /// The best that each lane has met.
    BvhPlace best;
    BvhFloat best_index;
    /// Only measures below this matter.
    float limit;
    /// The measures' units for each of the mesh's.
    float scale;
    /// The measures' units for each of the tree's: 1, or less for a point so far away that squares would overflow.
    float zoom;
    float3 point;
    BvhRay ray;
    /// For BVH_ALL_HITS: how many so far, and where to list them, if anywhere.
    uint hit_count;
    global BvhHit* list;
    /// For BVH_NEAREST_POINTS.
    BvhRanking ranking;
} BvhSearch;

/// `direction` and `min_distance` apply to rays. A query that is not finite, has no direction, or is meant for the
/// other kind of tree finds nothing.
BVH_INLINE void bvh_search_start(BvhGoal goal, BvhSearch* search, global const float* tree, float3 point,
                                 float3 direction, float min_distance, float max_distance) {
    bool valid = max_distance >= 0;
    float scale = bvh_header(tree)->scale;
    float limit = fabs(max_distance);
    if (!bvh_is_for_rays(goal)) {
        valid &= bvh_is_finite(point) & (goal == BVH_CLOSEST_POINT || bvh_holds_points(tree));
        const float reach = bvh_largest_magnitude(point);
        search->zoom = 1;
        search->point = valid ? point * scale : (float3)0;
        if (reach * scale > 0x1p40f) {
            // From beyond 2^124 the whole mesh is one point, whatever its scale.
            scale = reach * scale > 0x1p124f ? 0x1p124f / reach : scale;
            search->point = valid ? point * scale : (float3)0;
            search->zoom = bvh_lane(bvh_shrinking(reach * scale, 32), 0);
            scale *= search->zoom;
        }
        limit = (limit * scale) * (limit * scale) * (1 + 8 * BVH_TIE);
    } else {
        valid &= bvh_is_ray(point, direction) & !bvh_holds_points(tree);
        search->ray = bvh_make_ray(point, direction, min_distance, scale);
        limit *= scale;
    }
    // The next float up makes the maximum inclusive. Above zero, that would be one that some devices flush.
    limit = BVH_MAX(limit, 2 * FLT_MIN);
    search->limit = valid ? as_float(as_int(limit) + (limit < INFINITY)) : 0;
    search->scale = scale;
    search->best = (BvhPlace){search->limit, 0, 0};
    search->best_index = 0;
    search->hit_count = 0;
    search->list = 0;
}

/// Only subtrees whose bounds are below this matter.
BVH_INLINE float bvh_search_cutoff(BvhGoal goal, const BvhSearch* search) {
    return bvh_is_for_rays(goal) ? search->limit : search->limit * (1 - 2 * BVH_TIE);
}

BVH_INLINE void bvh_search_node(BvhGoal goal, BvhSearch* search, BvhWalk* walk, global const float* tree, uint link) {
    global const float* node = tree + bvh_node_word(link);
    const BvhChildFloat bounds = bvh_is_for_rays(goal) ? bvh_ray_to_children(&search->ray, node)
                                                       : bvh_point_to_children(search->point, search->zoom, node);
    bvh_walk_enter(walk, tree, link, bounds, bvh_search_cutoff(goal, search));
}

BVH_INLINE BvhHit bvh_hit_in_lane(BvhGoal goal, const BvhSearch* search, BvhPlace place, BvhFloat index, uint lane) {
    const float measure = bvh_lane(place.measure, lane);
    return (BvhHit){(goal == BVH_CLOSEST_POINT ? sqrt(measure) : measure) / search->scale,
                    as_uint(bvh_lane(index, lane)) & BVH_INDEX_BITS, bvh_lane(place.u, lane), bvh_lane(place.v, lane)};
}

BVH_INLINE void bvh_list_hits(BvhSearch* search, BvhPlace place, BvhFloat index, uint lanes) {
    while (lanes != 0) {
        const uint lane = bvh_take_bit(&lanes);
        if (search->list) {
            search->list[search->hit_count] = bvh_hit_in_lane(BVH_ALL_HITS, search, place, index, lane);
        }
        ++search->hit_count;
    }
}

BVH_INLINE void bvh_keep_better(BvhSearch* search, BvhInt better, BvhPlace place, BvhFloat index) {
    search->best = bvh_choose(better, place, search->best);
    search->best_index = better ? index : search->best_index;
    search->limit = bvh_least_float(search->best.measure);
}

BVH_INLINE void bvh_search_points(BvhGoal goal, BvhSearch* search, global const float* leaf, uint count) {
    uint at = 0;
    do {
        const BvhPoints points = bvh_load_points(leaf, count, at);
        const BvhVector way = bvh_ways_to_points(search->point, search->zoom, points);
        const BvhFloat measure = bvh_dot(way, way);
        const BvhInt better = points.present & (measure < search->limit);
        if (goal == BVH_NEAREST_POINTS) {
            for (uint lanes = bvh_bits(better); lanes != 0;) {
                const uint lane = bvh_take_bit(&lanes);
                bvh_rank(&search->ranking, bvh_lane(measure, lane), bvh_lane(points.index, lane));
            }
            search->limit = bvh_ranking_limit(&search->ranking);
        } else {
            bvh_keep_better(search, better, (BvhPlace){measure, 0, 0}, points.index);
        }
        at += BVH_LANES;
    } while (at < count);
}

BVH_INLINE void bvh_search_triangles(BvhGoal goal, BvhSearch* search, global const float* leaf, uint count) {
    const uint3 axes = goal == BVH_CLOSEST_POINT ? BVH_XYZ : search->ray.axes;
    uint at = 0;
    do {
        const BvhTriangles triangles = bvh_load_triangles(leaf, count, at, axes);
        const BvhPlace place = goal == BVH_CLOSEST_POINT
                                   ? bvh_point_to_any_triangles(search->point, search->zoom, triangles)
                                   : bvh_ray_to_triangles(&search->ray, triangles, goal == BVH_ALL_HITS).place;
        const BvhInt better = triangles.present & (place.measure < search->limit);
        if (goal == BVH_ALL_HITS) {
            bvh_list_hits(search, place, triangles.index, bvh_bits(better));
        } else {
            bvh_keep_better(search, better, place, triangles.index);
        }
        at += BVH_LANES;
    } while (at < count);
    if (goal == BVH_ANY_HIT && bvh_bits(search->best_index != 0)) {
        search->limit = 0;
    }
}

BVH_INLINE void bvh_search_leaf(BvhGoal goal, BvhSearch* search, global const float* tree, uint link) {
    global const float* leaf = tree + bvh_leaf_word(tree, link);
    if (goal == BVH_NEAREST_POINTS || (goal == BVH_CLOSEST_POINT && bvh_holds_points(tree))) {
        bvh_search_points(goal, search, leaf, bvh_leaf_count(link));
    } else {
        bvh_search_triangles(goal, search, leaf, bvh_leaf_count(link));
    }
}

BVH_INLINE BvhHit bvh_search_result(BvhGoal goal, const BvhSearch* search, float max_distance) {
    const uint lanes =
        bvh_bits((search->best.measure == bvh_least_float(search->best.measure)) & (search->best_index != 0));
    const BvhHit hit = bvh_hit_in_lane(goal, search, search->best, search->best_index, bvh_highest_bit(lanes | 1));
    const bool found = (lanes != 0) & (hit.distance <= max_distance);
    return (BvhHit){found ? hit.distance : INFINITY, found ? hit.triangle : BVH_MISS, found ? hit.u : 0,
                    found ? hit.v : 0};
}

/// Takes a started search to its end.
BVH_INLINE void bvh_search_run(BvhGoal goal, BvhSearch* search, global const float* tree) {
    BVH_DECLARE_WALK(walk);
    uint link = BVH_ROOT;
    while (link != BVH_NO_LINK) {
        // On a GPU, rays do best if they wait for each other to reach a leaf. Points, whose paths differ more, do not.
        while (link < BVH_LEAF) {
            bvh_search_node(goal, search, &walk, tree, link);
            link = bvh_walk_next(&walk, tree, bvh_search_cutoff(goal, search));
            if (!bvh_is_for_rays(goal)) {
                break;
            }
        }
        if (bvh_is_leaf(link)) {
            bvh_search_leaf(goal, search, tree, link);
            link = bvh_walk_next(&walk, tree, bvh_search_cutoff(goal, search));
        }
    }
}

BVH_INLINE BvhHit bvh_search(BvhGoal goal, global const float* tree, float3 point, float3 direction, float min_distance,
                             float max_distance) {
    BvhSearch search;
    bvh_search_start(goal, &search, tree, point, direction, min_distance, max_distance);
    bvh_search_run(goal, &search, tree);
    return bvh_search_result(goal, &search, max_distance);
}

#endif
