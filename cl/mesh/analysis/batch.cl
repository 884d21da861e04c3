// Sums blocks of distances, each of which belongs to one mesh.

#include "triangle.cl"

/// The count, the maximum, and the sums of distance / maximum and of its square, which stays in range that way.
INLINE float4 sum_block(global const uint2* block, uint size, bool overlap_only) {
    float count = 0;
    float maximum = 0;
    for (uint i = 0; i < size; ++i) {
        const bool counts = !(overlap_only && block[i].y);
        count += counts;
        maximum = larger(maximum, counts ? as_float(block[i].x) : 0);
    }
    const float scale = 1 / larger(maximum, FLT_MIN);
    float sum = 0;
    float squares = 0;
    for (uint i = 0; i < size; ++i) {
        const float share = overlap_only && block[i].y ? 0 : as_float(block[i].x) * scale;
        sum += share;
        squares += share * share;
    }
    return (float4)(count, maximum, sum, squares);
}

/// Each block gets two sums: of all its `sizes[block]` SurfaceDistances, and of those in the overlap.
kernel void sum_blocks(global const uint2* distances, global const uint* sizes, uint block_count, uint block_length,
                       global float4* sums) {
    const size_t i = get_global_id(0);
    if (i < 2 * block_count) {
        sums[i] = sum_block(distances + i / 2 * block_length, sizes[i / 2], i % 2);
    }
}
