// The modules that build a tree, one for triangles and one BVH_OF_POINTS. Each checks and measures the mesh, keys its
// triangles, and then splits and fits.
#include "core.cl"
#include "fit.cl"
#include "keys.cl"
#include "report.cl"
#include "split.cl"

/// Only infinities and NaNs have every bit of the exponent set. Mesa folds away a test by arithmetic, such as `x * 0`.
BVH_INLINE int3 is_not_finite(float3 point) {
    return (~as_int3(point) & 0x7f800000) == 0;
}

BVH_INLINE bool has_finite_corners(Corners corners) {
    const int3 is_bad = is_not_finite(corners.a) | is_not_finite(corners.b) | is_not_finite(corners.c);
    return (is_bad.x | is_bad.y | is_bad.z) == 0;
}

/// Reports the core's box, the farthest stray, and the first triangle that has a bad index or coordinate. Points that
/// are not finite are only counted.
kernel void bound_triangles(global const float* vertices, ulong vertices_offset, ulong vertex_count,
                            global const uint* triangles, ulong triangles_offset, uint count, global Report* report) {
    local Box samples[SAMPLES];
    local AtomicBox of_group;
    const Mesh mesh = {vertices + vertices_offset, triangles + triangles_offset};
    const PointSet all_corners = {mesh.vertices, vertex_count, BVH_OF_POINTS ? 0 : mesh.triangles,
                                  BVH_OF_POINTS ? count : 3 * count};
    Box core = sample_core(all_corners, samples);
    const Box fence = fence_around(core, 0);
    float farthest = 0;
    uint missing = 0;
    FOR_SHARE(triangle, count) {
        fetch_corners_ahead(mesh, min(triangle + 2 * LOOK_AHEAD, count - 1));
        const uint3 indices = indices_of(mesh, triangle);
        bool is_sound = max(max(indices.x, indices.y), indices.z) < vertex_count;
        if (is_sound) {
            const Corners corners = corners_of(mesh, triangle);
            is_sound = has_finite_corners(corners);
            if (BVH_OF_POINTS && !is_sound) {
                ++missing;
                continue;
            }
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
    if (missing > 0) {
        atomic_add(&report->missing_points, missing);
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
        const Corners corners = corners_of(mesh, triangle);
        const Site site = site_of(corners, core);
        const uint code = site.kind == STRAY ? stray_code(site.point, core.box)
                                             : morton_code(site.point, site.kind == SPIKE ? wider_grid : grid);
        const Kind kind = BVH_OF_POINTS && !has_finite_corners(corners) ? MISSING : site.kind;
        keys[triangle] = (uint)kind << MORTON_BITS | code;
        order[triangle] = triangle;
    }
}
