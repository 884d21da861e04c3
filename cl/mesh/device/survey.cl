// Checks a mesh, and finds where it lies.
#include "triangle.cl"

typedef struct {
    /// The complement of the first triangle with an index out of range, or of the first vertex that is not finite.
    uint fault;
    uint vertex_count;
    /// How far the vertices reach along -x, -y, -z, x, y and z, as integers that order as the floats do.
    uint reach[6], core_reach[6];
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
        const float side = triangles ? magnitude(load_point(positions, triangles[next_side(pick)]) - point) : 0;
        samples[i] = (CornerSample){{point.x, point.y, point.z}, side};
    }
}

typedef struct {
    float3 low, high;
} Extent;

INLINE Extent extended(Extent extent, float3 point) {
    return (Extent){point < extent.low ? point : extent.low, point > extent.high ? point : extent.high};
}

INLINE void report_reach(global uint* reach, Extent extent) {
    const float sides[] = {-extent.low.x, -extent.low.y, -extent.low.z, extent.high.x, extent.high.y, extent.high.z};
    for (uint side = 0; side < 6; ++side) {
        raise_to(reach + side, as_uint(sides[side]) ^ (as_uint(as_int(sides[side]) >> 31) | 0x80000000u));
    }
}

/// Bounds the used vertices, and those of them inside `fence`. Without `is_used`, every finite vertex is in use.
kernel void bound_vertices(global const float* positions, global const uchar* is_used, uint count, Fence fence,
                           global Survey* survey) {
    Extent all = {INFINITY, -INFINITY};
    Extent core = all;
    uint used = 0;
    FOR_SHARE(vertex, count) {
        const float3 point = load_point(positions, vertex);
        if (is_used && !is_used[vertex]) {
            continue;
        }
        if (is_finite_point(point)) {
            ++used;
            all = extended(all, point);
            if (is_within(fence, point)) {
                core = extended(core, point);
            }
        } else if (is_used) {
            raise_to(&survey->fault, ~vertex);
        }
    }
    add_to(&survey->vertex_count, used);
    report_reach(survey->reach, all);
    report_reach(survey->core_reach, core);
}
