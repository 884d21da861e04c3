// The program for rays.
#include "batch.cl"

#define RAY_KERNEL(name, goal)                                                                                         \
    kernel void name(global const float* tree, global const float* origins, ulong origins_offset,                      \
                     global const float* directions, ulong directions_offset, global const uint* order, uint count,    \
                     float min_distance, float max_distance, global float4* hits, global ulong* offsets) {             \
        run_batch(goal, (Batch){tree, origins + origins_offset, directions + directions_offset, order, count,          \
                                min_distance, max_distance, hits, offsets});                                           \
    }

RAY_KERNEL(first_hits, BVH_FIRST_HIT)
RAY_KERNEL(any_hits, BVH_ANY_HIT)
RAY_KERNEL(all_hits, BVH_ALL_HITS)

BVH_INLINE bool comes_before(BvhHit a, BvhHit b) {
    return a.distance < b.distance || (a.distance == b.distance && a.triangle < b.triangle);
}

/// Shell-sorts each ray's hits, which the walk has left nearly in order.
kernel void sort_hits(global const ulong* offsets, uint count, global float4* hits) {
    FOR_SHARE(ray, count) {
        global BvhHit* list = (global BvhHit*)hits + offsets[ray];
        const uint length = offsets[ray + 1] - offsets[ray];
        for (uint gap = length; gap > 1;) {
            gap = gap / 3 | 1;
            for (uint next = gap; next < length; ++next) {
                const BvhHit hit = list[next];
                uint at = next;
                for (; at >= gap && comes_before(hit, list[at - gap]); at -= gap) {
                    list[at] = list[at - gap];
                }
                list[at] = hit;
            }
        }
    }
}
