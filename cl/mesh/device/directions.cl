// Evenly spread directions, and evenly spread points on a triangle.
#ifndef CLBUF_MESH_DIRECTIONS_CL
#define CLBUF_MESH_DIRECTIONS_CL

#include "triangle.cl"

/// The `index`-th of a sequence of unit vectors, any run of which covers the sphere evenly. Its steps are the inverse
/// of the plastic number and of its square, as fractions of 2^32.
INLINE float3 spread_direction(uint index) {
    const float z = 2 * fraction_of(index * 3242174889u + 0x30000000u) - 1;
    const float turn = 2 * M_PI_F * fraction_of(index * 2447445414u + 0x18000000u);
    const float radius = sqrt(1 - z * z);
    return (float3)(radius * native_cos(turn), radius * native_sin(turn), z);
}

/// Maps the unit square onto a triangle, equal areas to equal areas.
INLINE float3 point_in(Corners corners, float u, float v) {
    const Corners t = from_nearest_corner(corners);
    const float depth = sqrt(u);
    return t.a + depth * ((1 - v) * (t.b - t.a) + v * (t.c - t.a));
}

#endif
