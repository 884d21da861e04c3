// Winding numbers of a mesh that passes by in pieces. They add up only if every piece meets the same rays.
#include "../bvh/crossings.cl"
#include "../device/directions.cl"

/// Gives the sum over `ray_count` rays from each point.
kernel void sum_windings(global const float* tree, global const char* weights, global const float* points, uint count,
                         uint ray_count, global int* sums) {
    FOR_SHARE(i, count) {
        int sum = 0;
        for (uint ray = 0; ray < ray_count; ++ray) {
            sum += bvh_winding(tree, weights, load_point(points, i), spread_direction(ray), 0, INFINITY);
        }
        sums[i] = sum;
    }
}
