// The modules for the k nearest points: one for each BVH_MAX_NEAREST.
#include "batch.cl"

kernel void nearest_points(global const float* tree, global const float* points, ulong points_offset,
                           global const uint* order, uint count, uint k, float max_distance,
                           global BvhNearPoint* nearest) {
    run_batch(BVH_NEAREST_POINTS,
              (Batch){tree, points + points_offset, 0, order, count, 0, max_distance, 0, 0, nearest, k});
}
