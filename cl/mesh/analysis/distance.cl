#ifndef CLBUF_ANALYSIS_DISTANCE_CL
#define CLBUF_ANALYSIS_DISTANCE_CL

#include "../device/triangle.cl"

/// The device's clbuf::mesh::SurfaceDistance.
typedef struct {
    float distance;
    uint on_boundary;
} SurfaceDistance;

/// The largest magnitudes measured so far, as a float's bits: of all points, and of those in the overlap.
typedef struct {
    uint all, overlap;
} Peaks;

/// The normal by which the matches of a triangle's points are judged. Its length is 1, or 2 to mark a spike to a stray,
/// which is no part of the surface whichever way it faces.
INLINE float3 marked_normal(Corners t, Fence core) {
    const int corners_in_core = is_within(core, t.a) + is_within(core, t.b) + is_within(core, t.c);
    return unit_normal(edges_of(t)) * (corners_in_core % 3 == 0 ? 1.0f : 2.0f);
}

INLINE bool marks_spike(float3 normal) {
    return dot_product(normal, normal) > 2;
}

#endif
