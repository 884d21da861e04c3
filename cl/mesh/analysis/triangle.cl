// The shape of a triangle, at any scale.
#ifndef CLBUF_ANALYSIS_TRIANGLE_CL
#define CLBUF_ANALYSIS_TRIANGLE_CL

#define INLINE static inline __attribute__((always_inline))

/// Three corners, starting at any one of them.
typedef struct {
    float3 a, b, c;
} Corners;

// PoCL's own dot, cross, length and fmax are calls that guard against cases which cannot arise here.
INLINE float inner(float3 a, float3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE float3 outer(float3 a, float3 b) {
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

INLINE float larger(float a, float b) {
    return a > b ? a : b;
}

INLINE float magnitude(float3 v) {
    return larger(larger(larger(v.x, -v.x), larger(v.y, -v.y)), larger(v.z, -v.z));
}

INLINE float3 load_point(global const float* points, size_t index) {
    return (float3)(points[3 * index], points[3 * index + 1], points[3 * index + 2]);
}

/// A side is numbered as the corner where it starts: 3 * triangle + 0, 1 or 2.
INLINE uint next_side(uint side) {
    return side % 3 == 2 ? side - 2 : side + 1;
}

INLINE Corners corners_from(global const float* vertices, global const uint* triangles, uint side) {
    const uint second = next_side(side);
    return (Corners){load_point(vertices, triangles[side]), load_point(vertices, triangles[second]),
                     load_point(vertices, triangles[next_side(second)])};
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
    const float scale = 1 / larger(larger(magnitude(ab), magnitude(ac)), FLT_MIN);
    return (Edges){ab * scale, ac * scale, 0x1p-22f * (1 + magnitude(t.a) * scale)};
}

/// The unit normal, or zero for a triangle without area.
INLINE float3 unit_normal(Edges edges) {
    const float3 normal = outer(edges.ab, edges.ac);
    const float size = sqrt(inner(normal, normal));
    return size > edges.noise ? normal * (1 / size) : (float3)0;
}

INLINE bool is_zero(float3 v) {
    return (v.x == 0) & (v.y == 0) & (v.z == 0);
}

#endif
