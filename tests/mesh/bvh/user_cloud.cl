#include "mesh/bvh/traverse.cl"

#define K 5

kernel void query(global const float* tree, global const float* points, float radius, global BvhHit* hits,
                  global BvhNearPoint* nearest, global uint* counts) {
    const size_t query = get_global_id(0);
    const float3 point = vload3(query, points);
    hits[2 * query] = bvh_closest_point(tree, point, INFINITY);
    hits[2 * query + 1] = bvh_cast_ray(tree, point, -point, 0, INFINITY);

    BvhNearPoint found[K];
    bvh_nearest_points(tree, point, K, INFINITY, found);
    for (uint rank = 0; rank < K; ++rank) {
        nearest[K * query + rank] = found[rank];
    }

    BvhBall ball;
    bvh_start_ball(&ball, tree, point, radius);
    while (bvh_next_in_ball(&ball, tree, found)) {
        ++counts[query];
    }
}
