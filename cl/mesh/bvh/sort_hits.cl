// The modules that put in order the hits of each ray, or the points in each ball.
#include "hit.cl"
#include "share.cl"

#if BVH_OF_POINTS
typedef BvhNearPoint Found;
#define NAME index
#else
typedef BvhHit Found;
#define NAME triangle
#endif

BVH_INLINE bool comes_before(Found a, Found b) {
    return a.distance < b.distance || (a.distance == b.distance && a.NAME < b.NAME);
}

/// Shell-sorts each query's list. A ray's walk has left it nearly in order.
kernel void sort_hits(global const ulong* offsets, uint count, global Found* hits) {
    FOR_SHARE(query, count) {
        global Found* list = hits + offsets[query];
        const uint length = offsets[query + 1] - offsets[query];
        for (uint gap = length; gap > 1;) {
            gap = gap / 3 | 1;
            for (uint next = gap; next < length; ++next) {
                const Found hit = list[next];
                uint at = next;
                for (; at >= gap && comes_before(hit, list[at - gap]); at -= gap) {
                    list[at] = list[at - gap];
                }
                list[at] = hit;
            }
        }
    }
}
