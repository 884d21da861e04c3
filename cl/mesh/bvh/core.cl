// The program that every tree needs: building it, ordering queries, and closest points.
#include "batch.cl"
#include "build.cl"
#include "fit.cl"
#include "order.cl"
#include "split.cl"

kernel void closest_points(global const float* tree, global const float* points, ulong points_offset,
                           global const uint* order, uint count, float max_distance, global float4* hits) {
    run_batch(BVH_CLOSEST_POINT, (Batch){tree, points + points_offset, 0, order, count, 0, max_distance, hits, 0});
}
