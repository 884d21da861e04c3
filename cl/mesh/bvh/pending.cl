// The subtrees still to visit, for a query that wants all that lies in a region and so needs them in no order.
#ifndef CLBUF_BVH_PENDING_CL
#define CLBUF_BVH_PENDING_CL

#include "layout.cl"

typedef struct {
    uint size;
    uint links[(CLBUF_BVH_WIDTH - 1) * CLBUF_BVH_MAX_LEVELS + 1];
} BvhPending;

/// Holds the root, or nothing for a query that is not valid.
BVH_INLINE void bvh_pending_start(BvhPending* pending, bool is_valid) {
    pending->links[0] = BVH_ROOT;
    pending->size = is_valid;
}

BVH_INLINE void bvh_pending_add(BvhPending* pending, global const float* node, BvhChildInt is_met) {
    for (uint met = bvh_child_bits(is_met); met != 0;) {
        pending->links[pending->size++] = as_uint(node[BVH_LINK_ROW * CLBUF_BVH_WIDTH + bvh_take_bit(&met)]);
    }
}

#endif
