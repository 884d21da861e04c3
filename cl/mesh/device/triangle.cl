// The shape of a triangle, at any scale.
#ifndef CLBUF_MESH_TRIANGLE_CL
#define CLBUF_MESH_TRIANGLE_CL

#include "../bvh/layout.cl"
#include "../bvh/vectors.cl"
#include "parallel.cl"

INLINE float larger(float a, float b) {
    return a > b ? a : b;
}

INLINE float smaller(float a, float b) {
    return a < b ? a : b;
}

/// The length of a vector whose square may be beyond a float's range.
INLINE float length_of(float3 v) {
    const float size = larger(bvh_largest_magnitude(v), FLT_MIN);
    return size * sqrt(dot_product(v / size, v / size));
}

/// For a vector whose square is well within a float's range.
INLINE float3 unit_of(float3 v) {
    return v * (1 / sqrt(dot_product(v, v)));
}

INLINE float3 load_point(global const float* points, size_t index) {
    return (float3)(points[3 * index], points[3 * index + 1], points[3 * index + 2]);
}

/// A side is numbered as the corner where it starts: 3 * triangle + 0, 1 or 2.
INLINE uint next_side(uint side) {
    return side % 3 == 2 ? side - 2 : side + 1;
}

/// A triangle that names a vertex twice has no edges of its own.
INLINE bool is_collapsed(uint3 corners) {
    return (corners.x == corners.y) | (corners.y == corners.z) | (corners.z == corners.x);
}

INLINE Corners corners_from(global const float* vertices, global const uint* triangles, uint side) {
    const uint second = next_side(side);
    return (Corners){load_point(vertices, triangles[side]), load_point(vertices, triangles[second]),
                     load_point(vertices, triangles[next_side(second)])};
}

/// The same triangle, from the corner that is nearest to zero. Edges from a far corner would round its shape away.
INLINE Corners from_nearest_corner(Corners t) {
    const float a = bvh_largest_magnitude(t.a), b = bvh_largest_magnitude(t.b), c = bvh_largest_magnitude(t.c);
    return a <= 4 * smaller(b, c) ? t : b <= c ? (Corners){t.b, t.c, t.a} : (Corners){t.c, t.a, t.b};
}

/// The area of the triangle after all its lengths are multiplied by `scale`.
INLINE float area_of(Corners corners, float scale) {
    const Corners t = from_nearest_corner(corners);
    const float3 normal = cross_product((t.b - t.a) * scale, (t.c - t.a) * scale);
    const float square = dot_product(normal, normal);
    return 0.5f * (square > 0x1p-100f && square < INFINITY ? sqrt(square) : length_of(normal));
}

/// The edges from corner A, shrunk or grown to about length 1 so that their products stay in range.
typedef struct {
    float3 ab, ac;
    /// A triangle no higher than this is made by the rounding of its coordinates.
    float noise;
} Edges;

INLINE Edges edges_of(Corners t) {
    const float3 ab = t.b - t.a;
    const float3 ac = t.c - t.a;
    const float scale = 1 / larger(larger(bvh_largest_magnitude(ab), bvh_largest_magnitude(ac)), FLT_MIN);
    return (Edges){ab * scale, ac * scale, 0x1p-22f * (1 + bvh_largest_magnitude(t.a) * scale)};
}

/// The unit normal, or zero for a triangle without area.
INLINE float3 unit_normal(Edges edges) {
    const float3 normal = cross_product(edges.ab, edges.ac);
    const float size = sqrt(dot_product(normal, normal));
    return size > edges.noise ? normal * (1 / size) : (float3)0;
}

INLINE bool is_zero(float3 v) {
    return (v.x == 0) & (v.y == 0) & (v.z == 0);
}

INLINE float3 normal_of(global const float* vertices, global const uint* triangles, uint triangle) {
    return unit_normal(edges_of(corners_from(vertices, triangles, 3 * triangle)));
}

/// The unit normal times the angle at corner A: a corner's share of its vertex's normal.
INLINE float3 corner_normal(Edges edges) {
    const float3 normal = unit_normal(edges);
    return normal * atan2(dot_product(cross_product(edges.ab, edges.ac), normal), dot_product(edges.ab, edges.ac));
}

/// An axis-aligned box, as the host passes it.
typedef struct {
    float low[3], high[3];
} Fence;

INLINE bool is_within(Fence fence, float3 p) {
    return (p.x >= fence.low[0]) & (p.y >= fence.low[1]) & (p.z >= fence.low[2]) & (p.x <= fence.high[0]) &
           (p.y <= fence.high[1]) & (p.z <= fence.high[2]);
}

/// Whether no corner is a stray.
INLINE bool is_in_core(Fence core, Corners t) {
    return is_within(core, t.a) & is_within(core, t.b) & is_within(core, t.c);
}

#endif
