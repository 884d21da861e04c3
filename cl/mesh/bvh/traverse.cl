// Queries for your own kernels. Build with Bvh::module_options(), and pass Bvh::data() as `tree`.
// Each gives what the Bvh method of that purpose gives. Limits are inclusive, and INFINITY sets none.
#ifndef CLBUF_BVH_TRAVERSE_CL
#define CLBUF_BVH_TRAVERSE_CL

#include "search.cl"

/// The point of the mesh that is nearest to `point`.
BVH_INLINE BvhHit bvh_closest_point(global const float* tree, float3 point, float max_distance) {
    return bvh_search(BVH_CLOSEST_POINT, tree, point, 0, 0, max_distance);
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
