// Turns closest points into matches.
#include "../device/surface.cl"
#include "match.cl"

/// A cloud has `normals` and no `triangles`. Gaps in it up to `spacing` wide are no holes.
kernel void describe_matches(global const float* points, global const BvhHit* hits, uint count,
                             global const float* vertices, global const uint* triangles, global const uint* across,
                             global const uchar* on_boundary, global const float* normals, float spacing,
                             global Match* matches) {
    const Surface surface = {vertices, triangles, across, on_boundary};
    FOR_SHARE(i, count) {
        const BvhHit hit = hits[i];
        float3 offset = 0;
        float3 normal = 0;
        float overshoot = INFINITY;
        if (hit.triangle != BVH_MISS) {
            const float3 point = load_point(points, i);
            if (triangles) {
                const Corners corners = corners_of(surface, 3 * hit.triangle);
                offset = offset_from(corners, hit, point);
                normal = unit_normal(edges_of(corners));
            } else {
                offset = point - load_point(vertices, hit.triangle);
                normal = load_point(normals, hit.triangle);
            }
            overshoot = 0;
            if (!triangles || is_on_boundary(surface, feature_at(hit))) {
                const float3 height = normal * dot_product(offset, normal);
                overshoot = larger(length_of(offset - height) - spacing, 0);
                offset = height;
            }
        }
        matches[i] = (Match){{offset.x, offset.y, offset.z}, {normal.x, normal.y, normal.z}, overshoot};
    }
}
