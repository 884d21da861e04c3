// Sums blocks of weighted distances, each of which belongs to one mesh.
#include "../device/triangle.cl"
#include "distance.cl"

/// The sums are of weight times distance / maximum and its square, which stay in range that way.
typedef struct {
    float count, weight, maximum, sum, squares;
} BlockSum;

INLINE BlockSum sum_block(global const SurfaceDistance* block, global const float* weights, uint length,
                          bool overlap_only) {
    BlockSum total = {0, 0, 0, 0, 0};
    for (uint i = 0; i < length; ++i) {
        const bool counts = weights[i] > 0 && !(overlap_only && block[i].on_boundary);
        total.count += counts;
        total.maximum = larger(total.maximum, counts ? block[i].distance : 0);
    }
    const float scale = 1 / larger(total.maximum, FLT_MIN);
    for (uint i = 0; i < length; ++i) {
        const bool counts = weights[i] > 0 && !(overlap_only && block[i].on_boundary);
        const float weight = counts ? weights[i] : 0;
        const float share = counts ? block[i].distance * scale : 0;
        total.weight += weight;
        total.sum += weight * share;
        total.squares += weight * share * share;
    }
    return total;
}

/// Each block gets two sums: of all its distances that have a weight, and of those in the overlap.
kernel void sum_blocks(global const SurfaceDistance* distances, global const float* weights, ulong weights_offset,
                       uint block_count, uint block_length, global BlockSum* sums) {
    FOR_SHARE(i, 2 * block_count) {
        const size_t first = (size_t)(i / 2) * block_length;
        sums[i] = sum_block(distances + first, weights + weights_offset + first, block_length, i % 2);
    }
}
