// A cloud's normals, each that of the plane through a point's nearest neighbours.
#include "../bvh/scatter.cl"
#include "../bvh/traverse.cl"
#include "cloud_links.cl"
#include "triangle.cl"

/// One less the variance along `normal` over the lesser one across it.
INLINE float flatness_of(Scatter scatter, float3 normal) {
    const Scatter m = with_unit_trace(scatter);
    const float thinnest =
        dot_product(m.squares, normal * normal) + 2 * dot_product(m.products, normal.yzx * normal.zxy);
    // The trace and the adjugate's trace give the sum and the product of the other two.
    const float sum = 1 - thinnest;
    const float product = trace_of(adjugate_of(m)) - thinnest * sum;
    const float middle = 2 * product / (sum + sqrt(larger(sum * sum - 4 * product, 0)));
    return larger(1 - thinnest / middle, 0);
}

/// Takes the `count` finite points in the tree's `order`. `links`, in that order, and `patches` may both be null.
kernel void fit_planes(global const float* tree, global const float* all_points, ulong points_offset,
                       global const uint* order, uint count, uint k, global float* normals, global uint* links,
                       global Patch* patches) {
    global const float* points = all_points + points_offset;
    FOR_SHARE(position, count) {
        const uint index = order[position];
        const float3 point = load_point(points, index);
        BvhNearPoint nearest[BVH_MAX_NEAREST];
        bvh_nearest_points(tree, point, k, INFINITY, nearest);
        // The search gives up on strays that lie unthinkably far beyond the rest. It always finds the point itself.
        uint found = k;
        while (nearest[found - 1].index == BVH_MISS) {
            --found;
        }

        const float radius = nearest[found - 1].distance;
        const float per_radius = 1 / larger(radius, FLT_MIN);
        float3 sum = 0;
        Scatter sums = {(float3)0, (float3)0};
        for (uint rank = 1; rank < found; ++rank) {
            const float3 offset = (load_point(points, nearest[rank].index) - point) * per_radius;
            sum += offset;
            sums = (Scatter){sums.squares + offset * offset, sums.products + offset.yzx * offset.zxy};
        }
        const Scatter scatter = scatter_about_mean(found, sum, sums);
        const float3 direction = thinnest_direction(scatter, 6);
        const float3 normal =
            is_zero(direction) ? direction : direction * (1 / sqrt(dot_product(direction, direction)));
        vstore3(normal, index, normals);

        if (links) {
            patches[index] = (Patch){radius, is_zero(normal) ? 0 : flatness_of(scatter, normal)};
            for (uint link = 0; link < LINKS; ++link) {
                links[(size_t)position * LINKS + link] = nearest[(link + 1) * (found - 1) / LINKS].index;
            }
        }
    }
}
