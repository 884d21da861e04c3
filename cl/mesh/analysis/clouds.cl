// What a point cloud's normals and neighbourhoods say about the points that are measured against it.
#include "../bvh/traverse.cl"
#include "../device/triangle.cl"

/// Whether a point lies beyond the rim at its nearest point of the cloud, `from`. It does if it is offset along the
/// surface by more than the usual gap between points, and none of the `k` neighbours lies that way; or by more than
/// the whole neighbourhood and its own `height`, for then there is nothing under it.
INLINE bool is_beyond_rim(global const float* tree, global const float* cloud, uint k, float3 from, float3 along,
                          float height) {
    BvhNearPoint nearest[BVH_MAX_NEAREST];
    const float length = length_of(along);
    // The usual gap is half the neighbourhood's radius. Most offsets are shorter, which so small a search soon shows.
    bvh_nearest_points(tree, from, k, 2 * length, nearest);
    if (nearest[k - 1].index == BVH_MISS || !(length > 0)) {
        return false;
    }
    const float radius = nearest[k - 1].distance;
    if (length > larger(radius, fabs(height))) {
        return true;
    }
    float ahead = 0;
    for (uint rank = 0; rank < k; ++rank) {
        ahead = larger(ahead, dot_product(load_point(cloud, nearest[rank].index) - from, along * (1 / length)));
    }
    return ahead <= 0.15f * radius;
}

/// Flags the points beyond the cloud's rim and, if `is_behind` is given, those behind their nearest point's normal.
/// The `tree` is that of the cloud's sites.
kernel void relate_to_cloud(global const float* points, global const BvhHit* hits, uint count, global const float* tree,
                            global const float* cloud, global const float* normals, uint k, global uchar* is_beyond,
                            global uchar* is_behind) {
    FOR_SHARE(i, count) {
        const BvhHit hit = hits[i];
        if (hit.triangle == BVH_MISS || hit.distance == 0) {
            continue;
        }
        const float3 from = load_point(cloud, hit.triangle);
        const float3 normal = load_point(normals, hit.triangle);
        const float3 offset = load_point(points, i) - from;
        const float height = dot_product(offset, normal);
        is_beyond[i] = is_beyond_rim(tree, cloud, k, from, offset - height * normal, height);
        if (is_behind) {
            // In the plane of the cloud, rounding alone must not choose the side.
            is_behind[i] = height < -0x1p-18f * hit.distance;
        }
    }
}
