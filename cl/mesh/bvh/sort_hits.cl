// The module that puts the hits of each ray in order.
#include "hit.cl"
#include "share.cl"

BVH_INLINE bool comes_before(BvhHit a, BvhHit b) {
    return a.distance < b.distance || (a.distance == b.distance && a.triangle < b.triangle);
}

/// Shell-sorts each ray's hits, which the walk has left nearly in order.
kernel void sort_hits(global const ulong* offsets, uint count, global BvhHit* hits) {
    FOR_SHARE(ray, count) {
        global BvhHit* list = hits + offsets[ray];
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
