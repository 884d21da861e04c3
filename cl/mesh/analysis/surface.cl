// What lies at a closest point: a face, an edge or a vertex, with its boundary flag and its pseudonormal.
#ifndef CLBUF_ANALYSIS_SURFACE_CL
#define CLBUF_ANALYSIS_SURFACE_CL

#include "../bvh/hit.cl"
#include "triangle.cl"

#define OPEN_SIDE 0xffffffffu

/// The buffers of a clbuf::mesh::Surface.
typedef struct {
    global const float* vertices;
    global const uint* triangles;
    global const uint* across;
    global const uchar* on_boundary;
} Surface;

// Kernels take vectors in place of structs, whose sizes the library would have to learn from a second build.
INLINE BvhHit load_hit(global const uint4* hits, size_t index) {
    const uint4 words = hits[index];
    return (BvhHit){as_float(words.x), words.y, as_float(words.z), as_float(words.w)};
}

/// The words of a clbuf::mesh::SurfaceDistance.
INLINE uint2 surface_distance(float distance, bool on_boundary) {
    return (uint2)(as_uint(distance), on_boundary);
}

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
    if (feature.kind == VERTEX) {
        return surface.on_boundary[surface.triangles[feature.side]];
    }
    // The side of a collapsed triangle leads to that of a real one, which may be open.
    const uint other = feature.kind == EDGE ? surface.across[feature.side] : 0;
    return feature.kind == EDGE && (other == OPEN_SIDE || surface.across[other] == OPEN_SIDE);
}

INLINE Corners corners_of(Surface surface, uint side) {
    return corners_from(surface.vertices, surface.triangles, side);
}

/// From the closest point to the query.
INLINE float3 offset_from(Corners t, BvhHit hit, float3 point) {
    return point - t.a - hit.u * (t.b - t.a) - hit.v * (t.c - t.a);
}

/// A triangle without area lies along a line, with its longest side facing the other two. This is the way through it.
INLINE uint side_facing(Surface surface, uint side) {
    const Corners t = corners_of(surface, side);
    return magnitude(t.c - t.b) >= magnitude(t.a - t.c) ? next_side(side) : next_side(next_side(side));
}

/// The normal of the first triangle with area that lies beyond `side`, or zero.
INLINE float3 normal_beyond(Surface surface, uint side) {
    for (int step = 0; step < 8; ++step) {
        side = surface.across[side];
        if (side == OPEN_SIDE) {
            break;
        }
        const float3 normal = unit_normal(edges_of(corners_of(surface, side)));
        if (!is_zero(normal)) {
            return normal;
        }
        side = side_facing(surface, side);
    }
    return 0;
}

/// For a point on a triangle without area: the sum of the normals on both sides of its line.
INLINE float3 normal_around(Surface surface, uint side) {
    const uint facing = side_facing(surface, side);
    const float3 first = normal_beyond(surface, facing);
    const uint neighbour = surface.across[facing];
    // A collapsed triangle is not part of its edge's ring, so its neighbour leads on to the real triangle beyond.
    const bool is_collapsed = neighbour != OPEN_SIDE && surface.across[neighbour] != facing;
    return first + normal_beyond(surface, is_collapsed ? neighbour : side_facing(surface, facing));
}

/// Baerentzen and Aanaes's angle-weighted pseudonormal: every point that is closest to the feature lies outside if
/// and only if it is on this vector's side. `face` is the normal of the feature's triangle.
INLINE float3 pseudonormal(Surface surface, global const float* vertex_normals, Feature feature, float3 face) {
    if (feature.kind == VERTEX) {
        return load_point(vertex_normals, surface.triangles[feature.side]);
    }
    if (is_zero(face)) {
        return normal_around(surface, feature.side);
    }
    return feature.kind == EDGE ? face + normal_beyond(surface, feature.side) : face;
}

#endif
