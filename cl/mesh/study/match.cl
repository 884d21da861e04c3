#ifndef CLBUF_STUDY_MATCH_CL
#define CLBUF_STUDY_MATCH_CL

#include "../device/triangle.cl"

/// How a point lies to a mesh or a cloud. At a rim, and in a cloud, the surface is continued as a plane.
typedef struct {
    /// From the surface to the point.
    float offset[3];
    /// The surface's unit normal there, facing either way; or zero.
    float normal[3];
    /// How far the surface had to be continued. It is infinite for a point that is not finite.
    float overshoot;
} Match;

INLINE float3 vector_of(global const float* components) {
    return load_point(components, 0);
}

#endif
