#include "mesh/bvh/traverse.cl"

kernel void query(global const float* tree, global const float* origins, global const float* directions,
                  global BvhHit* hits) {
    const size_t ray = get_global_id(0);
    const float3 origin = vload3(ray, origins);
    const float3 direction = vload3(ray, directions);
    hits[ray] = bvh_closest_point(tree, origin, INFINITY);
    hits[ray + get_global_size(0)] = bvh_cast_ray(tree, origin, direction, 0, INFINITY);
    hits[ray + 2 * get_global_size(0)] = bvh_cast_ray_any(tree, origin, direction, 0, INFINITY);
}
