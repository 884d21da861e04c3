// The subtrees that a query has still to visit, nearest first. Each has a bound, below which it holds no answer, and
// is dropped once the query's limit falls to that bound. The builder makes at most CLBUF_BVH_MAX_LEVELS levels.
#ifndef CLBUF_BVH_WALK_CL
#define CLBUF_BVH_WALK_CL

#include "layout.cl"

/// A key is a bound's bits with the child's column in the lowest ones, so that a minimum picks a child. Keys below
/// this have bounds below the limit, give or take those bits.
BVH_INLINE int bvh_key_limit(float limit) {
    return (as_int(limit) + CLBUF_BVH_WIDTH - 1) & -CLBUF_BVH_WIDTH;
}

#if CLBUF_BVH_WIDTH == 16

// One row of keys for each level. No step branches on the data.
typedef struct {
    int16 keys[CLBUF_BVH_MAX_LEVELS];
    /// The least key of each level that has not been taken.
    int least[16];
    uint nodes[CLBUF_BVH_MAX_LEVELS];
    /// The level of the link taken last.
    int level;
} BvhWalk;

BVH_INLINE void bvh_walk_start(BvhWalk* walk) {
    vstore16((int16)INT_MAX, 0, walk->least);
    walk->level = 0;
}

/// Adds the children of the node taken last.
BVH_INLINE void bvh_walk_enter(BvhWalk* walk, global const float* tree, uint node, float16 bounds, float limit) {
    const int level = walk->level;
    const int16 keys = bounds < limit ? (as_int16(bounds) & -CLBUF_BVH_WIDTH) | BVH_LANE_INDEX : (int16)INT_MAX;
    walk->nodes[level] = node;
    walk->keys[level] = keys;
    walk->least[level] = bvh_least(keys);
}

/// Takes the next link to visit, or BVH_NO_LINK at the end.
BVH_INLINE uint bvh_walk_next(BvhWalk* walk, global const float* tree, float limit) {
    const uint open_levels = bvh_bits(vload16(0, walk->least) < bvh_key_limit(limit));
    const int level = bvh_highest_bit(open_levels | 1);
    const int key = walk->least[level];
    const uint link = as_uint(tree[bvh_node_word(walk->nodes[level]) + BVH_LINK_ROW * CLBUF_BVH_WIDTH + (key & 15)]);
    walk->least[level] = bvh_least(walk->keys[level] > key ? walk->keys[level] : (int16)INT_MAX);
    walk->level = level + 1;
    return link | (int)(open_levels - 1) >> 31;
}

#define BVH_DECLARE_WALK(walk)                                                                                         \
    BvhWalk walk;                                                                                                      \
    bvh_walk_start(&walk)

#else

// The current node's keys wait in registers, in order. A node that is left with work to do takes one stack entry.
typedef struct {
    int4 keys;
    uint4 links;
    uint node;
    /// Three keys and their node. It lies outside this struct, so that the rest can live in registers.
    int4* stack;
    int size;
} BvhWalk;

BVH_INLINE uint4 bvh_links(global const float* tree, uint node) {
    return as_uint4(bvh_row(tree + bvh_node_word(node), BVH_LINK_ROW));
}

BVH_INLINE void bvh_walk_enter(BvhWalk* walk, global const float* tree, uint node, float4 bounds, float limit) {
    walk->links = bvh_links(tree, node);
    if (walk->keys.x < bvh_key_limit(limit)) {
        walk->stack[walk->size++] = (int4)(walk->keys.xyz, (int)walk->node);
    }
    const int4 keys = (as_int4(bounds) & -CLBUF_BVH_WIDTH) | (int4)(0, 1, 2, 3);
    const int2 low = min(keys.lo, keys.hi);
    const int2 high = max(keys.lo, keys.hi);
    const int2 middle = (int2)(max(low.x, low.y), min(high.x, high.y));
    walk->keys = (int4)(min(low.x, low.y), min(middle.x, middle.y), max(middle.x, middle.y), max(high.x, high.y));
    walk->node = node;
}

BVH_INLINE uint bvh_walk_next(BvhWalk* walk, global const float* tree, float limit) {
    const int key_limit = bvh_key_limit(limit);
    if (walk->keys.x >= key_limit) {
        int4 entry;
        do {
            if (walk->size == 0) {
                return BVH_NO_LINK;
            }
            entry = walk->stack[--walk->size];
        } while (entry.x >= key_limit);
        walk->keys = (int4)(entry.xyz, INT_MAX);
        walk->links = bvh_links(tree, entry.w);
        walk->node = entry.w;
    }
    const int key = walk->keys.x;
    walk->keys = (int4)(walk->keys.yzw, INT_MAX);
    const uint2 pair = (key & 2) != 0 ? walk->links.hi : walk->links.lo;
    return (key & 1) != 0 ? pair.y : pair.x;
}

#define BVH_DECLARE_WALK(walk)                                                                                         \
    int4 walk##_stack[CLBUF_BVH_MAX_LEVELS];                                                                           \
    BvhWalk walk = {(int4)INT_MAX, (uint4)0, 0, walk##_stack, 0}

#endif

#endif
