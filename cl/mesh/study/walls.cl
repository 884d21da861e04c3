// On a thin solid, the nearest wall may be the wrong one.
#include "../analysis/placement.cl"
#include "../bvh/traverse.cl"

/// Positive if the triangle of a solid faces along the direction, negative if against it, and zero on a sheet.
INLINE float facing_along(global const float* vertices, global const uint* triangles, global const char* weights,
                          uint triangle, float3 direction) {
    return weights[triangle] * dot_product(normal_of(vertices, triangles, triangle), direction);
}

/// Replaces each closest point that faces against its query's direction by the nearest wall on that line that faces
/// along it, if there is one within `reach`.
kernel void prefer_facing_walls(global const float* tree, global const float* vertices, global const uint* triangles,
                                global const char* weights, global const float* points, global const float* directions,
                                global const Placement* placement, uint count, float reach, global BvhHit* hits) {
    FOR_SHARE(i, count) {
        const float3 direction = turned(placement, load_point(directions, i));
        if (hits[i].triangle == BVH_MISS ||
            facing_along(vertices, triangles, weights, hits[i].triangle, direction) >= 0) {
            continue;
        }
        float limit = reach;
        float passed = 0;
        // Each way along the line, the wall is the first or the second to be met.
        for (int ray = 0; ray < 4; ++ray) {
            const BvhHit hit = bvh_cast_ray(tree, load_point(points, i), ray < 2 ? direction : -direction,
                                            ray % 2 ? passed : 0, limit);
            passed = hit.distance + 1e-5f * reach;
            if (hit.triangle != BVH_MISS && facing_along(vertices, triangles, weights, hit.triangle, direction) > 0) {
                hits[i] = hit;
                limit = hit.distance;
            }
        }
    }
}
