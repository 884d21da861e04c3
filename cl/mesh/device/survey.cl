// Checks a mesh, and finds where it lies.
#include "../bvh/box.cl"
#include "triangle.cl"

typedef struct {
    /// The complement of the first triangle with an index out of range, or of the first vertex that is not finite.
    uint fault;
    uint vertex_count;
    AtomicBox all, core;
} Survey;

kernel void mark_used(global const uint* triangles, uint count, uint vertex_count, global uchar* is_used,
                      global Survey* survey) {
    FOR_SHARE(triangle, count) {
        const uint3 corners = vload3(triangle, triangles);
        if (max(max(corners.x, corners.y), corners.z) < vertex_count) {
            is_used[corners.x] = is_used[corners.y] = is_used[corners.z] = 1;
        } else {
            raise_to(&survey->fault, ~triangle);
        }
    }
}

typedef struct {
    float position[3];
    /// The largest coordinate of the side that starts here.
    float side;
} CornerSample;

/// Picks one of each equal run of `population` corners or, without `triangles`, of as many vertices.
kernel void sample_corners(global const float* positions, global const uint* triangles, uint population, uint count,
                           global CornerSample* samples) {
    FOR_SHARE(i, count) {
        const uint pick = ((ulong)i * population + slot_of(scrambled(i), population)) / count;
        const float3 point = load_point(positions, triangles ? triangles[pick] : pick);
        const float side =
            triangles ? bvh_largest_magnitude(load_point(positions, triangles[next_side(pick)]) - point) : 0;
        samples[i] = (CornerSample){{point.x, point.y, point.z}, side};
    }
}

/// Bounds the used vertices, and those of them inside `fence`. Without `is_used`, every finite vertex is in use.
kernel void bound_vertices(global const float* positions, global const uchar* is_used, uint count, Fence fence,
                           global Survey* survey) {
    local AtomicBox all_of_group, core_of_group;
    Box all = empty_box();
    Box core = all;
    uint used = 0;
    FOR_SHARE(vertex, count) {
        const float3 point = load_point(positions, vertex);
        if (is_used && !is_used[vertex]) {
            continue;
        }
        if (bvh_is_finite(point)) {
            ++used;
            all = joined(all, (Box){point, point});
            if (is_within(fence, point)) {
                core = joined(core, (Box){point, point});
            }
        } else if (is_used) {
            raise_to(&survey->fault, ~vertex);
        }
    }
    add_to(&survey->vertex_count, used);
    merge_boxes(&survey->all, &all_of_group, all);
    merge_boxes(&survey->core, &core_of_group, core);
}
