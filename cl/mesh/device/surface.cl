// What lies at a closest point: a face, an edge or a vertex, and whether that is on the boundary.
#ifndef CLBUF_MESH_SURFACE_CL
#define CLBUF_MESH_SURFACE_CL

#include "../bvh/hit.cl"
#include "triangle.cl"

/// The buffers of a clbuf::mesh::DeviceMesh. `triangles` are the welded ones.
typedef struct {
    global const float* vertices;
    global const uint* triangles;
    global const uint* across;
    global const uchar* on_boundary;
} Surface;

/// Each kind's value is its number of zero weights.
enum { FACE, EDGE, VERTEX };

typedef struct {
    uint kind;
    /// The edge, the side that starts at the vertex, or any side of the face.
    uint side;
} Feature;

INLINE Feature feature_at(BvhHit hit) {
    const bool no_a = hit.u + hit.v >= 1;
    const bool no_b = hit.u <= 0;
    const bool no_c = hit.v <= 0;
    const uint corner = (no_a & !no_b) ? 1 : (no_b & !no_c) ? 2 : 0;
    return (Feature){no_a + no_b + no_c, 3 * hit.triangle + corner};
}

INLINE bool is_on_boundary(Surface surface, Feature feature) {
    if (feature.kind == FACE) {
        return false;
    }
    const uint start = surface.triangles[feature.side];
    if (feature.kind == VERTEX || start == surface.triangles[next_side(feature.side)]) {
        return surface.on_boundary[start];
    }
    // The side of a collapsed triangle leads to that of a real one, which may be open.
    const uint other = surface.across[feature.side];
    return other == NONE || surface.across[other] == NONE;
}

INLINE Corners corners_of(Surface surface, uint side) {
    return corners_from(surface.vertices, surface.triangles, side);
}

/// From the closest point to the query.
INLINE float3 offset_from(Corners t, BvhHit hit, float3 point) {
    const float w = 1 - hit.u - hit.v;
    // Starting from the nearest corner keeps the detail where the others are far away.
    const float3 b_or_c = select(t.c, t.b, (int3)(hit.u >= hit.v ? -1 : 0));
    const float3 start = select(b_or_c, t.a, (int3)(w >= larger(hit.u, hit.v) ? -1 : 0));
    return point - start - w * (t.a - start) - hit.u * (t.b - start) - hit.v * (t.c - start);
}

#endif
