// The module for closest points.
#include "batch.cl"

kernel void closest_points(global const float* tree, global const float* points, ulong points_offset,
                           global const uint* order, uint count, float max_distance, global BvhHit* hits) {
    run_batch(BVH_CLOSEST_POINT, (Batch){tree, points + points_offset, 0, order, count, 0, max_distance, hits, 0});
}
