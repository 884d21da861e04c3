#include "mesh/bvh/traverse.cl"

#define RAYS 64

// The share of the sky that each vertex sees. Directions spiral over the sphere; adding the normal weights them by
// cosine.
kernel void open_sky(global const float* tree, global const float* points, global const float* normals, float gap,
                     global float* share) {
    const size_t i = get_global_id(0);
    const float3 normal = vload3(i, normals);
    int open = 0;
    for (int ray = 0; ray < RAYS; ++ray) {
        const float z = 1 - (2 * ray + 1.0f) / RAYS;
        const float2 around = sqrt(1 - z * z) * (float2)(cos(2.4f * ray), sin(2.4f * ray));
        const float3 start = vload3(i, points) + gap * normal;
        open += bvh_cast_ray_any(tree, start, normal + (float3)(around, z), 0, INFINITY).triangle == BVH_MISS;
    }
    share[i] = (float)open / RAYS;
}
