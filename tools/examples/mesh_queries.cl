#include "mesh/bvh/traverse.cl"

// The radius of the largest ball around each point that touches no surface, or zero where the lamp cannot see it.
kernel void lit_clearance(global const float* tree, global const float* points, uint count, float3 lamp,
                          global float* clearance) {
    const size_t i = get_global_id(0);
    if (i < count) {
        const float3 point = vload3(i, points);
        const BvhHit shade = bvh_cast_ray_any(tree, point, lamp - point, 0, distance(lamp, point));
        clearance[i] = shade.triangle == BVH_MISS ? bvh_closest_point(tree, point, INFINITY).distance : 0;
    }
}
