// Matches samples to a surface or a point cloud, for several poses at once.

#include "../analysis/placement.cl"
#include "../device/surface.cl"

/// The host's Match: the distance, and the direction in which it grows.
typedef struct {
    float direction[3];
    /// Negative if the sample lies beyond the target's boundary. Infinite if nothing is in reach.
    float distance;
} Match;

/// Moves the same `sample_count` samples by each of the poses.
kernel void move_samples(global const float* samples, uint sample_count, global const Placement* poses, uint count,
                         global float* moved) {
    FOR_SHARE(i, count) {
        vstore3(placed(poses + i / sample_count, load_point(samples, i % sample_count)), i, moved);
    }
}

INLINE Match match_of(float3 direction, float distance, bool is_beyond) {
    return (Match){{direction.x, direction.y, direction.z}, is_beyond ? -larger(distance, FLT_MIN) : distance};
}

/// Distances are multiplied by `scale`, which brings the target's radius to 1.
kernel void match_surface(global const float* points, global const BvhHit* hits, uint count, float scale,
                          global const float* vertices, global const uint* triangles, global const uint* across,
                          global const uchar* on_boundary, Fence core, global Match* matches) {
    const Surface surface = {vertices, triangles, across, on_boundary};
    FOR_SHARE(i, count) {
        const BvhHit hit = hits[i];
        if (hit.triangle == BVH_MISS) {
            matches[i] = match_of((float3)0, INFINITY, true);
            continue;
        }
        const Feature feature = feature_at(hit);
        const Corners corners = corners_of(surface, 3 * hit.triangle);
        const float3 offset = offset_from(corners, hit, load_point(points, i)) * scale;
        float distance = hit.distance * scale;
        float3 direction = offset / larger(distance, FLT_MIN);
        // Very near the surface, rounding leaves the offset no direction.
        if (feature.kind == FACE || distance < 1e-5f) {
            const float3 normal = unit_normal(edges_of(corners));
            const float height = dot_product(offset, normal);
            direction = normal * copysign(1.0f, height);
            distance = fabs(height);
        }
        // A spike to a stray is no part of the shape, and a place on it is known only roughly.
        matches[i] = match_of(direction, distance, is_on_boundary(surface, feature) || !is_in_core(core, corners));
    }
}

/// Each point of a cloud stands for a small disc, whose radius is `spacing` after scaling.
kernel void match_cloud(global const float* points, global const BvhHit* hits, uint count, float scale,
                        global const float* cloud, global const float* normals, float spacing, global Match* matches) {
    FOR_SHARE(i, count) {
        const uint nearest = hits[i].triangle;
        if (nearest == BVH_MISS) {
            matches[i] = match_of((float3)0, INFINITY, true);
            continue;
        }
        const float3 offset = (load_point(points, i) - load_point(cloud, nearest)) * scale;
        const float3 normal = load_point(normals, nearest);
        const float height = dot_product(offset, normal);
        const float3 aside = offset - height * normal;
        // An estimated normal is a little off, so the disc widens with the height above it.
        const float width = spacing + 0.5f * fabs(height);
        const bool is_beyond = is_zero(normal) || dot_product(aside, aside) > width * width;
        const float distance = is_beyond ? hits[i].distance * scale : fabs(height);
        matches[i] = match_of(normal * copysign(1.0f, height), distance, is_beyond);
    }
}
