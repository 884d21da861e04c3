// Spreads weighted samples over a surface. The triangles lie end to end, each as long as its chance of being drawn,
// and each equal stretch of that line gives one sample.
#include "../device/directions.cl"
#include "distance.cl"

/// Three reasons to sample a triangle, or a block of them.
typedef struct {
    float area;
    /// The area again, unless it touches a stray, whose spikes may dwarf all the rest.
    float core_area;
    /// The area times the squared distance: a small, distant part can hold most of a mean square.
    float leverage;
} Importance;

INLINE float squared_reach(global const SurfaceDistance* distances, float distance_scale, uint3 corners) {
    const float farthest = larger(larger(fabs(distances[corners.x].distance), fabs(distances[corners.y].distance)),
                                  fabs(distances[corners.z].distance));
    return (farthest * distance_scale) * (farthest * distance_scale);
}

/// Without the vertices' `distances`, the strays are taken to be the distant parts. Duplicates are never drawn.
kernel void weigh_triangles(global const float* positions, global const uint* triangles, global const uint* originals,
                            uint count, Fence core, float scale, global const SurfaceDistance* distances,
                            float distance_scale, uint block_length, global Importance* weights,
                            global Importance* blocks) {
    FOR_SHARE(block, (count + block_length - 1) / block_length) {
        Importance sum = {0, 0, 0};
        for (uint triangle = block * block_length; triangle < min(count, (block + 1) * block_length); ++triangle) {
            const uint3 corners = vload3(triangle, triangles);
            const Corners t = {load_point(positions, corners.x), load_point(positions, corners.y),
                               load_point(positions, corners.z)};
            const float area = originals && originals[triangle] != triangle ? 0 : area_of(t, scale);
            const bool is_core = is_in_core(core, t);
            const Importance own = {area, is_core ? area : 0,
                                    area * (distances ? squared_reach(distances, distance_scale, corners) : !is_core)};
            weights[triangle] = own;
            sum = (Importance){sum.area + own.area, sum.core_area + own.core_area, sum.leverage + own.leverage};
        }
        blocks[block] = sum;
    }
}

/// Draws samples `first` to `first + count` of `total`. `mixture` turns an Importance into a chance, and `starts`
/// holds the chances of the blocks before each one, as a fraction of 2^62. A sample's weight is the area it stands for.
/// `normals` may be null.
kernel void draw_samples(global const float* positions, global const uint* triangles, global const Importance* weights,
                         uint triangle_count, uint block_length, global const ulong* starts, Importance mixture,
                         Fence core, uint first, uint count, uint total, global float* points,
                         global float* sample_weights, global float* normals) {
    const uint block_count = (triangle_count + block_length - 1) / block_length;
    const ulong stretch = starts[block_count] / total;
    FOR_SHARE(i, count) {
        const uint sample = first + i;
        const ulong place = sample * stretch + (stretch >> 24) * (scrambled(sample) >> 8);
        uint block = 0;
        for (uint span = block_count; span > 1; span -= span / 2) {
            block += starts[block + span / 2] <= place ? span / 2 : 0;
        }
        float rest = (place - starts[block]) * 0x1p-62f;
        uint chosen = block * block_length;
        float chance = 0;
        // If rounding leaves some over, the block's last triangle that has a chance takes it.
        for (uint t = chosen; t < min(triangle_count, (block + 1) * block_length) && rest >= chance; ++t) {
            const float own = mixture.area * weights[t].area + mixture.core_area * weights[t].core_area +
                              mixture.leverage * weights[t].leverage;
            if (own > 0) {
                rest -= chance;
                chance = own;
                chosen = t;
            }
        }
        // Steps of the golden ratio across the triangle make a lattice of the samples that share it.
        const float3 point = point_in(corners_from(positions, triangles, 3 * chosen), smaller(rest / chance, 1),
                                      fraction_of(sample * 2654435769u));
        vstore3(point, i, points);
        if (normals) {
            vstore3(marked_normal(corners_from(positions, triangles, 3 * chosen), core), i, normals);
        }
        sample_weights[i] = chance > 0 ? weights[chosen].area / chance / total : 0;
    }
}
