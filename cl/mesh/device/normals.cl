// Angle-weighted vertex normals. Each vertex gets a linked list of its corners, and then sums over it.
#include "triangle.cl"

/// `first_corner` has one more entry than there are vertices, which collects the corners whose index is out of range.
kernel void link_corners(global const uint* triangles, ulong triangles_offset, uint corner_count, uint vertex_count,
                         global uint* first_corner, global uint* next_corner) {
    FOR_SHARE(corner, corner_count) {
        const uint vertex = min(triangles[triangles_offset + corner], vertex_count);
        next_corner[corner] = atomic_xchg(first_corner + vertex, corner);
    }
}

/// Without `facing`, triangles count as they are stored. Without `originals`, none is a duplicate.
kernel void sum_corner_normals(global const float* vertices, ulong vertices_offset, global const uint* triangles,
                               ulong triangles_offset, global const char* facing, global const uint* originals,
                               uint vertex_count, global const uint* first_corner, global const uint* next_corner,
                               global float* normals) {
    FOR_SHARE(vertex, vertex_count) {
        // The list's order differs from run to run, and only a sum of integers does not depend on it.
        long3 sum = 0;
        for (uint corner = first_corner[vertex]; corner != NONE; corner = next_corner[corner]) {
            const Corners t = corners_from(vertices + vertices_offset, triangles + triangles_offset, corner);
            const float3 share = corner_normal(edges_of(t)) * ((facing ? facing[corner / 3] : 1) * 0x1p40f);
            if (bvh_is_finite(share) && (!originals || originals[corner / 3] == corner / 3)) {
                sum += (long3)((long)share.x, (long)share.y, (long)share.z);
            }
        }
        const float3 total = convert_float3(sum);
        vstore3(is_zero(total) ? total : total / sqrt(dot_product(total, total)), vertex, normals);
    }
}
