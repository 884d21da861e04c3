// The modules for rays: one for each BVH_GOAL.
#include "batch.cl"

kernel void cast_rays(global const float* tree, global const float* origins, ulong origins_offset,
                      global const float* directions, ulong directions_offset, global const uint* order, uint count,
                      float min_distance, float max_distance, global BvhHit* hits, global ulong* offsets) {
    run_batch(BVH_GOAL, (Batch){tree, origins + origins_offset, directions + directions_offset, order, count,
                                min_distance, max_distance, hits, offsets});
}
