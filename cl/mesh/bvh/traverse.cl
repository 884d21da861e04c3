// Queries for your own kernels. Build with Bvh::module_options(), and pass Bvh::data() as `tree`.
// Each gives what the Bvh method of that purpose gives. Limits are inclusive, and INFINITY sets none.
#ifndef CLBUF_BVH_TRAVERSE_CL
#define CLBUF_BVH_TRAVERSE_CL

#include "ball.cl"
#include "search.cl"

/// The point of the mesh, or of the cloud, that is nearest to `point`.
BVH_INLINE BvhHit bvh_closest_point(global const float* tree, float3 point, float max_distance) {
    return bvh_search(BVH_CLOSEST_POINT, tree, point, 0, 0, max_distance);
}

/// Fills `nearest` with a cloud's `k` points that are nearest to `point`: nearest first, and misses last. `k` is from 1
/// to BVH_MAX_NEAREST; with a larger one, all are misses.
BVH_INLINE void bvh_nearest_points(global const float* tree, float3 point, uint k, float max_distance,
                                   BvhNearPoint* nearest) {
    if (k == 0 || k > BVH_MAX_NEAREST) {
        for (uint rank = 0; rank < k; ++rank) {
            nearest[rank] = (BvhNearPoint){INFINITY, BVH_MISS};
        }
        return;
    }
    BvhSearch search;
    bvh_search_start(BVH_NEAREST_POINTS, &search, tree, point, 0, 0, max_distance);
    bvh_ranking_start(&search.ranking, k, search.limit);
    bvh_search_run(BVH_NEAREST_POINTS, &search, tree);
    BVH_LIST_RANKING(nearest, search.ranking, k, search.scale, max_distance);
}

/// The first hit along a ray.
BVH_INLINE BvhHit bvh_cast_ray(global const float* tree, float3 origin, float3 direction, float min_distance,
                               float max_distance) {
    return bvh_search(BVH_FIRST_HIT, tree, origin, direction, min_distance, max_distance);
}

/// Whichever hit along a ray is found soonest.
BVH_INLINE BvhHit bvh_cast_ray_any(global const float* tree, float3 origin, float3 direction, float min_distance,
                                   float max_distance) {
    return bvh_search(BVH_ANY_HIT, tree, origin, direction, min_distance, max_distance);
}

#endif
