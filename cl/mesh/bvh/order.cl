// The module for sort keys that bring together the queries that visit the same part of a tree.
#include "core.cl"
#include "morton.cl"
#include "share.cl"

/// A query's point or, given a `reach`, the point that far along its ray, which also tells apart rays from one origin.
BVH_INLINE float3 probe(global const float* points, global const float* directions, float reach, uint query) {
    const float3 point = vload3(query, points);
    if (reach == 0) {
        return point;
    }
    const float3 direction = vload3(query, directions);
    return point + direction * (reach / bvh_largest_magnitude(direction));
}

kernel void bound_queries(global const float* points, ulong points_offset, global const float* directions,
                          ulong directions_offset, float reach, uint count, global AtomicBox* core) {
    local Box samples[SAMPLES];
    local AtomicBox of_group;
    const Box fence =
        fence_around(sample_core((PointSet){points + points_offset, count, 0, count}, samples), 2 * reach);
    Box box = empty_box();
    FOR_SHARE(query, count) {
        const float3 point = probe(points + points_offset, directions + directions_offset, reach, query);
        if (contains(fence, (Box){point, point})) {
            box = joined(box, (Box){point, point});
        }
    }
    merge_boxes(core, &of_group, box);
}

/// Strays have the bit above the Morton code set.
kernel void encode_queries(global const float* points, ulong points_offset, global const float* directions,
                           ulong directions_offset, float reach, uint count, global const AtomicBox* core,
                           global uint* keys, global uint* order) {
    const Box box = load_box(core);
    const Grid grid = grid_over(box);
    FOR_SHARE(query, count) {
        const float3 point = probe(points + points_offset, directions + directions_offset, reach, query);
        keys[query] =
            contains(box, (Box){point, point}) ? morton_code(point, grid) : 1u << MORTON_BITS | stray_code(point, box);
        order[query] = query;
    }
}
