// Turns closest points into distances with a boundary flag.

#include "surface.cl"

kernel void unsigned_distances(global const uint4* hits, ulong count, global const uint* triangles,
                               global const uint* across, global const uchar* on_boundary, global uint2* results) {
    const size_t i = get_global_id(0);
    if (i < count) {
        const BvhHit hit = load_hit(hits, i);
        const Surface surface = {0, triangles, across, on_boundary};
        results[i] =
            surface_distance(hit.distance, hit.triangle != BVH_MISS && is_on_boundary(surface, feature_at(hit)));
    }
}

/// A point in the plane of an open surface keeps its distance, and counts as outside.
kernel void signed_distances(global const float* points, ulong points_offset, global const uint4* hits, ulong count,
                             global const float* vertices, global const uint* triangles, global const uint* across,
                             global const uchar* on_boundary, global const float* vertex_normals,
                             global uint2* results) {
    const size_t i = get_global_id(0);
    if (i >= count) {
        return;
    }
    const BvhHit hit = load_hit(hits, i);
    bool is_inside = false;
    bool is_open = false;
    if (hit.triangle != BVH_MISS) {
        const Surface surface = {vertices, triangles, across, on_boundary};
        const Feature feature = feature_at(hit);
        const Corners corners = corners_of(surface, 3 * hit.triangle);
        const float3 normal = pseudonormal(surface, vertex_normals, feature, unit_normal(edges_of(corners)));
        const float height = inner(offset_from(corners, hit, load_point(points + points_offset, i)), normal);
        is_open = is_on_boundary(surface, feature);
        // Beyond a boundary, rounding alone must not choose the side.
        const float doubt = is_open ? 0x1p-18f * hit.distance : 0;
        is_inside = height < -doubt && hit.distance > 0;
    }
    results[i] = surface_distance(is_inside ? -hit.distance : hit.distance, is_open);
}
