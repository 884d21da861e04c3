// Checking and measuring a mesh, and keying its triangles.
#include "keys.cl"
#include "share.cl"

/// Reports the bounds, and the complement of the first triangle that has a bad index or coordinate.
kernel void bound_triangles(global const float* vertices, ulong vertices_offset, ulong vertex_count,
                            global const uint* triangles, ulong triangles_offset, uint count, global uint* report) {
    local uint group_bounds[6];
    Box box = empty_box();
    FOR_SHARE(triangle, count) {
        fetch_corners_ahead(vertices + vertices_offset, triangles + triangles_offset,
                            min(triangle + 2 * LOOK_AHEAD, count - 1));
        const uint3 indices = vload3(triangle, triangles + triangles_offset);
        bool sound = max(max(indices.x, indices.y), indices.z) < vertex_count;
        if (sound) {
            const Corners corners = corners_at(vertices + vertices_offset, indices);
            // Zero times anything finite is zero.
            const float3 zeros = corners.a * 0 + corners.b * 0 + corners.c * 0;
            sound = zeros.x + zeros.y + zeros.z == 0;
            box = joined(box, box_of(corners));
        }
        if (!sound) {
            atomic_max(report + BVH_REPORT_FAULT, ~triangle);
            break;
        }
    }
    merge_bounds(report, group_bounds, box);
}

kernel void encode_triangles(global const float* vertices, ulong vertices_offset, global const uint* triangles,
                             ulong triangles_offset, uint count, global const uint* report, global uint* keys,
                             global uint* order) {
    const Cube cube = cube_around(load_bounds(report));
    FOR_SHARE(triangle, count) {
        fetch_corners_ahead(vertices + vertices_offset, triangles + triangles_offset,
                            min(triangle + 2 * LOOK_AHEAD, count - 1));
        keys[triangle] =
            morton_code(centre_of(vertices + vertices_offset, triangles + triangles_offset, triangle), cube);
        order[triangle] = triangle;
    }
}
