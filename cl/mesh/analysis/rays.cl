// Distances along normals.
#include "../bvh/traverse.cl"
#include "placement.cl"

/// Gives each point's distance to the nearer of the first hits along its normal and against it, or infinity.
kernel void follow_normals(global const float* tree, global const float* points, global const float* normals,
                           uint count, global const Placement* placement, global float* lengths) {
    FOR_SHARE(i, count) {
        const float3 origin = placed(placement, load_point(points, i));
        float3 direction = turned(placement, load_point(normals, i));
        float length = INFINITY;
        for (uint sense = 0; sense < 2; ++sense) {
            length = smaller(bvh_cast_ray(tree, origin, direction, 0, length).distance, length);
            direction = -direction;
        }
        lengths[i] = length;
    }
}

/// Gives each vertex the normal of the one that it is welded to. Corners that share a vertex write the same value.
kernel void unweld_normals(global const uint* corners, global const uint* welded_corners, uint count,
                           global const float* welded_normals, global float* normals) {
    FOR_SHARE(corner, count) {
        if (corners[corner] != welded_corners[corner]) {
            vstore3(load_point(welded_normals, welded_corners[corner]), corners[corner], normals);
        }
    }
}
