#ifndef CLBUF_BVH_SHARE_CL
#define CLBUF_BVH_SHARE_CL

#include "lanes.cl"

/// Where the work-group's equal share of `count` items begins, for `group`, or ends, for `group + 1`.
BVH_INLINE uint share_edge(uint count, uint group) {
    const uint groups = get_num_groups(0);
    const uint lanes = get_local_size(0);
    const uint share = ((count + groups - 1) / groups + lanes - 1) / lanes * lanes;
    return min(count, group * share);
}

/// Loops over this work-item's part of `count` items: a contiguous run on a CPU, whose groups have one work-item.
#define FOR_SHARE(item, count)                                                                                         \
    for (uint item = share_edge(count, get_group_id(0)) + get_local_id(0),                                             \
              item##_end = share_edge(count, get_group_id(0) + 1);                                                     \
         item < item##_end; item += get_local_size(0))

/// How many items ahead a CPU asks for scattered memory.
#define LOOK_AHEAD 24

BVH_INLINE void fetch_ahead(global const void* address) {
    CLBUF_PREFETCH(address);
}

#endif
