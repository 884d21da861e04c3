// Tells a match to an unrelated part of a surface by the way that it faces.
#include "distance.cl"
#include "placement.cl"

/// The device's clbuf::mesh::Matching.
typedef struct {
    float trusted_distance;
    int facing;
    float size;
} Matching;

/// Takes out of the overlap the points that are not trusted and face away from their match. Each run of `run_length`
/// points has its own placement and matching, and each point's normal starts `normal_stride` floats after the last.
/// The target has either `triangles` or `cloud_normals`.
///
/// Without `matchings`, it only gives the `cosines`, which are zero where a normal is missing.
kernel void compare_normals(global const float* points, global const float* normals, uint normal_stride,
                            global const uint* nearest, uint count, global const Placement* placements,
                            global const Matching* matchings, uint run_length, global const float* positions,
                            global const uint* triangles, global const float* cloud_normals,
                            global SurfaceDistance* results, global float* cosines, global Peaks* peaks) {
    float peak = 0;
    FOR_SHARE(i, count) {
        const float distance = fabs(results[i].distance);
        if (results[i].on_boundary || nearest[i] == NONE ||
            (matchings && distance <= matchings[i / run_length].trusted_distance)) {
            continue;
        }
        global const Placement* placement = placements ? placements + i / run_length : 0;
        const float3 own = turned(placement, load_point(normals + (size_t)i * normal_stride, 0));
        const float3 other =
            triangles ? normal_of(positions, triangles, nearest[i]) : load_point(cloud_normals, nearest[i]);
        const float cosine = dot_product(own, other);
        if (!matchings) {
            cosines[i] = cosine;
            continue;
        }
        const Matching matching = matchings[i / run_length];
        float agreement = is_zero(other) ? 1 : matching.facing == 0 ? fabs(cosine) : matching.facing * cosine;
        if (!triangles) {
            // A speck of a cloud has neither a rim nor a normal to go by, but a true match lies along the point's own.
            const float3 offset = load_point(positions, nearest[i]) - placed(placement, load_point(points, i));
            agreement = smaller(fabs(dot_product(own, offset)) / distance, agreement);
        }
        const float farness = (distance / matching.size - 0.02f) / 0.06f;
        if (marks_spike(own) || (!is_zero(own) && agreement < 0.5f + 0.4f * clamp(farness, 0.0f, 1.0f))) {
            results[i].on_boundary = 1;
        } else {
            peak = larger(peak, distance);
        }
    }
    if (peaks) {
        raise_to(&peaks->overlap, as_uint(peak));
    }
}

/// A sum of integers does not depend on the order of its terms. This is the length of one normal in it.
#define NORMAL_UNIT 256

/// Adds each triangle's normal, and then a count, to four sums for each of its corners. If there are `results`, it
/// passes over the vertices that need no judging.
kernel void sum_face_normals(global const float* positions, global const uint* triangles, uint count,
                             global const SurfaceDistance* results, float trusted_distance, global int* sums) {
    FOR_SHARE(corner, 3 * count) {
        const uint vertex = triangles[corner];
        if (results && (results[vertex].on_boundary || fabs(results[vertex].distance) <= trusted_distance)) {
            continue;
        }
        const float3 normal = normal_of(positions, triangles, corner / 3) * NORMAL_UNIT;
        global int* sum = sums + 4 * (size_t)vertex;
        if (!is_zero(normal)) {
            atomic_add(sum, (int)normal.x);
            atomic_add(sum + 1, (int)normal.y);
            atomic_add(sum + 2, (int)normal.z);
            atomic_add(sum + 3, NORMAL_UNIT);
        }
    }
}

/// Where the faces mostly cancel, as they do if they are wound both ways, what is left means nothing and becomes zero.
kernel void finish_normals(global const int* sums, uint count, global float* normals) {
    FOR_SHARE(vertex, count) {
        const float4 sum = convert_float4(vload4(vertex, sums));
        const float square = dot_product(sum.xyz, sum.xyz);
        vstore3(square > 0.25f * sum.w * sum.w ? sum.xyz / sqrt(square) : (float3)0, vertex, normals);
    }
}
