// The module that builds a tree. It checks and measures the mesh, keys its triangles, and then splits and fits.
#include "core.cl"
#include "fit.cl"
#include "keys.cl"
#include "report.cl"
#include "split.cl"

/// Only infinities and NaNs have every bit of the exponent set. Mesa folds away a test by arithmetic, such as `x * 0`.
BVH_INLINE int3 is_not_finite(float3 point) {
    return (~as_int3(point) & 0x7f800000) == 0;
}

/// Reports the core's box, the farthest stray, and the first triangle that has a bad index or coordinate.
kernel void bound_triangles(global const float* vertices, ulong vertices_offset, ulong vertex_count,
                            global const uint* triangles, ulong triangles_offset, uint count, global Report* report) {
    local Box samples[SAMPLES];
    local AtomicBox of_group;
    const Mesh mesh = {vertices + vertices_offset, triangles + triangles_offset};
    Box core = sample_core((PointSet){mesh.vertices, vertex_count, mesh.triangles, 3 * count}, samples);
    const Box fence = fence_around(core, 0);
    float farthest = 0;
    FOR_SHARE(triangle, count) {
        fetch_corners_ahead(mesh, min(triangle + 2 * LOOK_AHEAD, count - 1));
        const uint3 indices = vload3(triangle, mesh.triangles);
        bool is_sound = max(max(indices.x, indices.y), indices.z) < vertex_count;
        if (is_sound) {
            const Corners corners = corners_of(mesh, triangle);
            const int3 is_bad = is_not_finite(corners.a) | is_not_finite(corners.b) | is_not_finite(corners.c);
            is_sound = (is_bad.x | is_bad.y | is_bad.z) == 0;
            const Box box = box_of(corners);
            if (contains(fence, box)) {
                core = joined(core, box);
            } else {
                farthest = BVH_MAX(largest_coordinate(box), farthest);
            }
        }
        if (!is_sound) {
            atomic_max(&report->inverted_bad_triangle, ~triangle);
            break;
        }
    }
    if (farthest > 0) {
        atomic_max(&report->farthest_stray, as_uint(farthest));
    }
    merge_boxes(&report->core, &of_group, core);
}

kernel void encode_triangles(global const float* vertices, ulong vertices_offset, global const uint* triangles,
                             ulong triangles_offset, uint count, global const Report* report, global uint* keys,
                             global uint* order) {
    const Mesh mesh = {vertices + vertices_offset, triangles + triangles_offset};
    const Core core = core_of(load_box(&report->core), count);
    const Grid grid = grid_over(core.box);
    const Grid wider_grid = grid_over(grown(core.box, 0.5f * longest_side(core.box)));
    FOR_SHARE(triangle, count) {
        fetch_corners_ahead(mesh, min(triangle + 2 * LOOK_AHEAD, count - 1));
        const Site site = site_of(corners_of(mesh, triangle), core);
        const uint code = site.kind == STRAY ? stray_code(site.point, core.box)
                                             : morton_code(site.point, site.kind == SPIKE ? wider_grid : grid);
        keys[triangle] = (uint)site.kind << MORTON_BITS | code;
        order[triangle] = triangle;
    }
}
