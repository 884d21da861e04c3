// Sort keys that bring together the queries that visit the same part of a tree.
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
                          ulong directions_offset, float reach, uint count, global uint* bounds) {
    local uint group_bounds[6];
    Box box = empty_box();
    FOR_SHARE(query, count) {
        const float3 point = probe(points + points_offset, directions + directions_offset, reach, query);
        if (bvh_is_finite(point)) {
            box = joined(box, (Box){point, point});
        }
    }
    merge_bounds(bounds, group_bounds, box);
}

kernel void encode_queries(global const float* points, ulong points_offset, global const float* directions,
                           ulong directions_offset, float reach, uint count, global const uint* bounds,
                           global uint* keys, global uint* order) {
    const Cube cube = cube_around(load_bounds(bounds));
    FOR_SHARE(query, count) {
        const float3 point = probe(points + points_offset, directions + directions_offset, reach, query);
        keys[query] = morton_code(point, cube);
        order[query] = query;
    }
}
