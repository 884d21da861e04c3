// The subtrees that a query has still to visit, nearest first. Each has a bound, below which it holds no answer, and
// is dropped once the query's limit falls to that bound. The builder makes at most BVH_MAX_LEVELS levels.
#ifndef CLBUF_BVH_WALK_CL
#define CLBUF_BVH_WALK_CL

#include "layout.cl"

#if BVH_WIDTH == 16

// One row of keys for each level. A key is a bound's bits with the child's lane in the lowest four, so that a minimum
// picks a child. No step branches on the data.
typedef struct {
    int16 keys[BVH_MAX_LEVELS];
    /// The least key of each level.
    int16 least;
    uint nodes[BVH_MAX_LEVELS];
    /// The level of the link given out last.
    int level;
} BvhWalk;

BVH_INLINE void bvh_walk_start(BvhWalk* walk) {
    walk->least = INT_MAX;
    walk->level = 0;
}

BVH_INLINE void bvh_walk_set_keys(BvhWalk* walk, int level, int16 keys) {
    walk->keys[level] = keys;
    walk->least = BVH_LANE_INDEX == level ? (int16)bvh_least(keys) : walk->least;
}

/// Takes the next link to visit, or BVH_NO_LINK at the end.
BVH_INLINE uint bvh_walk_next(BvhWalk* walk, global const float* tree, float limit) {
    const uint open_levels = bvh_bits((walk->least & ~15) < as_int(limit));
    const int level = bvh_highest_bit(open_levels | 1);
    const int lane = ((const int*)&walk->least)[level] & 15;
    const uint link = as_uint(tree[bvh_node_word(walk->nodes[level]) + BVH_LINK_ROW * BVH_WIDTH + lane]);
    bvh_walk_set_keys(walk, level, BVH_LANE_INDEX == lane ? (int16)INT_MAX : walk->keys[level]);
    walk->level = level + 1;
    return link | (open_levels == 0 ? BVH_NO_LINK : 0);
}

/// Adds the children of the node taken last, and takes the next link.
BVH_INLINE uint bvh_walk_enter(BvhWalk* walk, global const float* tree, uint node, float16 bounds, float limit) {
    walk->nodes[walk->level] = node;
    bvh_walk_set_keys(walk, walk->level, (as_int16(bounds) & ~15) | BVH_LANE_INDEX);
    return bvh_walk_next(walk, tree, limit);
}

#else

typedef struct __attribute__((aligned(8))) {
    float bound;
    uint link;
} BvhBranch;

typedef struct {
    // Kept apart from the array, so that `size` lives in a register.
    BvhBranch* stack;
    int size;
} BvhWalk;

BVH_INLINE uint bvh_walk_next(BvhWalk* walk, global const float* tree, float limit) {
    while (walk->size > 0) {
        const BvhBranch branch = walk->stack[--walk->size];
        if (branch.bound < limit) {
            return branch.link;
        }
    }
    return BVH_NO_LINK;
}

BVH_INLINE void bvh_order_branches(BvhBranch* nearer, BvhBranch* farther) {
    const bool swap = farther->bound < nearer->bound;
    const BvhBranch first = {swap ? farther->bound : nearer->bound, swap ? farther->link : nearer->link};
    *farther = (BvhBranch){swap ? nearer->bound : farther->bound, swap ? nearer->link : farther->link};
    *nearer = first;
}

BVH_INLINE void bvh_walk_defer(BvhWalk* walk, BvhBranch branch, float limit) {
    if (branch.bound < limit) {
        walk->stack[walk->size++] = branch;
    }
}

BVH_INLINE uint bvh_walk_enter(BvhWalk* walk, global const float* tree, uint node, float4 bounds, float limit) {
    const uint4 links = as_uint4(bvh_row(tree + bvh_node_word(node), BVH_LINK_ROW));
    BvhBranch a = {bounds.s0, links.s0};
    BvhBranch b = {bounds.s1, links.s1};
    BvhBranch c = {bounds.s2, links.s2};
    BvhBranch d = {bounds.s3, links.s3};
    bvh_order_branches(&a, &b);
    bvh_order_branches(&c, &d);
    bvh_order_branches(&a, &c);
    bvh_order_branches(&b, &d);
    bvh_order_branches(&b, &c);
    bvh_walk_defer(walk, d, limit);
    bvh_walk_defer(walk, c, limit);
    bvh_walk_defer(walk, b, limit);
    return a.bound < limit ? a.link : bvh_walk_next(walk, tree, limit);
}

#endif

#if BVH_WIDTH == 16
#define BVH_DECLARE_WALK(walk)                                                                                         \
    BvhWalk walk;                                                                                                      \
    bvh_walk_start(&walk)
#else
#define BVH_DECLARE_WALK(walk)                                                                                         \
    BvhBranch walk##_stack[(BVH_WIDTH - 1) * BVH_MAX_LEVELS];                                                          \
    BvhWalk walk = {walk##_stack, 0}
#endif

#endif
