#ifndef CLBUF_ANALYSIS_PLACEMENT_CL
#define CLBUF_ANALYSIS_PLACEMENT_CL

#include "../device/triangle.cl"

/// A 3 x 4 matrix that takes one mesh's coordinates to another's.
typedef struct {
    float rows[3][4];
} Placement;

/// A null placement leaves the point where it is.
INLINE float3 placed(global const Placement* placement, float3 point) {
    if (!placement) {
        return point;
    }
    const float4 x = vload4(0, placement->rows[0]);
    const float4 y = vload4(0, placement->rows[1]);
    const float4 z = vload4(0, placement->rows[2]);
    return (float3)(dot_product(x.xyz, point) + x.w, dot_product(y.xyz, point) + y.w, dot_product(z.xyz, point) + z.w);
}

/// Where a direction points after a placement. It keeps its length.
INLINE float3 turned(global const Placement* placement, float3 direction) {
    if (!placement) {
        return direction;
    }
    const float3 x = vload3(0, placement->rows[0]);
    const float3 y = vload3(0, placement->rows[1]);
    const float3 z = vload3(0, placement->rows[2]);
    return (float3)(dot_product(x, direction), dot_product(y, direction), dot_product(z, direction)) / length_of(x);
}

#endif
