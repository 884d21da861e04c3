// Sums blocks of weighted distances, each of which belongs to one mesh.
#include "../analysis/distance.cl"
#include "../device/triangle.cl"

/// The sums are of weight times distance / maximum and its square, which stay in range that way.
typedef struct {
    float count, weight, maximum, sum, squares;
} BlockSum;

/// Padding, and a vertex that is missing or unused, are infinitely distant.
INLINE bool is_counted(SurfaceDistance found, float weight, bool overlap_only) {
    return weight > 0 && found.distance <= FLT_MAX && !(overlap_only && found.on_boundary);
}

INLINE BlockSum sum_block(global const SurfaceDistance* block, global const float* weights, uint length,
                          bool overlap_only) {
    BlockSum total = {0, 0, 0, 0, 0};
    for (uint i = 0; i < length; ++i) {
        const bool counts = is_counted(block[i], weights[i], overlap_only);
        total.count += counts;
        total.maximum = larger(total.maximum, counts ? block[i].distance : 0);
    }
    const float scale = 1 / larger(total.maximum, FLT_MIN);
    for (uint i = 0; i < length; ++i) {
        const bool counts = is_counted(block[i], weights[i], overlap_only);
        const float weight = counts ? weights[i] : 0;
        const float share = counts ? block[i].distance * scale : 0;
        total.weight += weight;
        total.sum += weight * share;
        total.squares += weight * share * share;
    }
    return total;
}

/// Each block gets two sums: of all its distances that have a weight, and of those in the overlap.
kernel void sum_blocks(global const SurfaceDistance* distances, global const float* weights, uint block_count,
                       uint block_length, global BlockSum* sums) {
    FOR_SHARE(i, 2 * block_count) {
        const size_t first = (size_t)(i / 2) * block_length;
        sums[i] = sum_block(distances + first, weights + first, block_length, i % 2);
    }
}
