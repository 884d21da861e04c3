#include "mesh/bvh/crossings.cl"

/// For each ray: its winding number, that along an axis, its crossings' count, and the sum of their triangles' indices.
kernel void cross_rays(global const float* tree, global const char* weights, global const float* origins,
                       global const float* directions, float min_distance, global int4* results) {
    const size_t ray = get_global_id(0);
    const float3 origin = vload3(ray, origins);
    const float3 direction = vload3(ray, directions);
    int4 result = (int4)(bvh_winding(tree, weights, origin, direction, min_distance, INFINITY),
                         bvh_winding(tree, weights, origin, direction, 0, 0.37f) +
                             bvh_winding(tree, weights, origin, direction, 0.37f, INFINITY),
                         0, 0);
    BvhCrossings walk;
    bvh_start_crossings(&walk, tree, origin, direction, min_distance, INFINITY);
    BvhCrossing crossing;
    while (bvh_next_crossing(&walk, tree, &crossing)) {
        result.zw += (int2)(1, (int)crossing.triangle);
    }
    results[ray] = result;
}
