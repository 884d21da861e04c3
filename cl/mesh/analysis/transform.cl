#ifndef CLBUF_ANALYSIS_TRANSFORM_CL
#define CLBUF_ANALYSIS_TRANSFORM_CL

#include "triangle.cl"

/// Moves each run of `run_length` results by its own 3 x 4 matrix. The points repeat after `point_count`.
kernel void transform_points(global const float* points, uint point_count, global const float4* matrices,
                             uint run_length, uint count, global float* moved) {
    const uint i = get_global_id(0);
    if (i < count) {
        const float3 point = load_point(points, i % point_count);
        global const float4* rows = matrices + 3 * (i / run_length);
        for (uint axis = 0; axis < 3; ++axis) {
            moved[3 * i + axis] = inner(rows[axis].xyz, point) + rows[axis].w;
        }
    }
}

#endif
