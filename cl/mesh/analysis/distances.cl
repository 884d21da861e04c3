// Turns closest points into distances with a boundary flag.

#include "surface.cl"

INLINE float length_of(float3 v) {
    const float size = larger(magnitude(v), FLT_MIN);
    return size * sqrt(inner(v / size, v / size));
}

/// From very far away all triangles are equally distant to a float, and a search would visit every one. So a point
/// beyond `horizon` is searched for from there, and the rest of the way is added to its distance afterwards.
kernel void pull_within_horizon(global const float* points, ulong points_offset, ulong count, float horizon,
                                global float* pulled, global float* rest_of_way) {
    const size_t i = get_global_id(0);
    if (i < count) {
        const float3 point = load_point(points + points_offset, i);
        const bool is_beyond = magnitude(point) > horizon;
        const float reach = is_beyond ? length_of(point) : 0;
        vstore3(is_beyond ? point / reach * horizon : point, i, pulled);
        rest_of_way[i] = is_beyond && reach < INFINITY ? reach - horizon : 0;
    }
}

kernel void unsigned_distances(global const uint4* hits, global const float* rest_of_way, ulong count,
                               global const uint* triangles, global const uint* across, global const uchar* on_boundary,
                               global uint2* results) {
    const size_t i = get_global_id(0);
    if (i < count) {
        const BvhHit hit = load_hit(hits, i);
        const Surface surface = {0, triangles, across, on_boundary};
        const bool is_open = hit.triangle != BVH_MISS && is_on_boundary(surface, feature_at(hit));
        results[i] = surface_distance(hit.distance + rest_of_way[i], is_open);
    }
}

/// Each triangle's unit normal and offset, or zero for one without area.
kernel void face_planes(global const float* vertices, global const uint* triangles, uint count, global float4* planes) {
    const uint triangle = get_global_id(0);
    if (triangle < count) {
        const Corners corners = corners_from(vertices, triangles, 3 * triangle);
        const float3 normal = unit_normal(edges_of(corners));
        planes[triangle] = (float4)(normal, -inner(normal, corners.a));
    }
}

INLINE float height_above(float4 plane, float3 point) {
    return inner(plane.xyz, point) + plane.w;
}

/// The point's height along the pseudonormal, from the planes alone: one or two reads, where corners would take up to
/// eight. Zero where that cannot settle the sign.
INLINE float quick_height(Surface surface, global const float4* planes, Feature feature, float3 point, float distance) {
    const uint other = feature.kind == EDGE ? surface.across[feature.side] : feature.side;
    if (feature.kind == VERTEX || other == OPEN_SIDE) {
        return 0;
    }
    const float first = height_above(planes[feature.side / 3], point);
    const float second = height_above(planes[other / 3], point);
    const float rounding = 0x1p-18f * (magnitude(point) + distance);
    return first != 0 && second != 0 && larger(first + second, -first - second) > rounding ? first + second : 0;
}

/// A point in the plane of an open surface keeps its distance, and counts as outside.
kernel void signed_distances(global const float* points, global const uint4* hits, global const float* rest_of_way,
                             ulong count, global const float* vertices, global const uint* triangles,
                             global const uint* across, global const uchar* on_boundary, global const float4* planes,
                             global const float* vertex_normals, global uint2* results) {
    const size_t i = get_global_id(0);
    if (i >= count) {
        return;
    }
#ifdef __x86_64__
    // A CPU runs work-items one after another, and would wait for memory in each.
    const uint upcoming = i + 16 < count ? hits[i + 16].y : BVH_MISS;
    if (upcoming != BVH_MISS) {
        __builtin_prefetch(planes + upcoming);
        __builtin_prefetch(across + 3 * upcoming);
    }
#endif
    const BvhHit hit = load_hit(hits, i);
    if (hit.triangle == BVH_MISS) {
        results[i] = surface_distance(hit.distance, false);
        return;
    }
    const Surface surface = {vertices, triangles, across, on_boundary};
    const Feature feature = feature_at(hit);
    const bool is_open = is_on_boundary(surface, feature);
    const float3 point = load_point(points, i);
    float height = quick_height(surface, planes, feature, point, hit.distance);
    if (height == 0 && hit.distance > 0) {
        const float3 normal = pseudonormal(surface, vertex_normals, feature, planes[hit.triangle].xyz);
        height = inner(offset_from(corners_of(surface, 3 * hit.triangle), hit, point), normal);
        // Beyond a boundary, rounding alone must not choose the side.
        height += is_open ? 0x1p-18f * hit.distance : 0;
    }
    const float distance = hit.distance + rest_of_way[i];
    results[i] = surface_distance(height < 0 ? -distance : distance, is_open);
}
