// Answers many queries in one launch.
#ifndef CLBUF_BVH_BATCH_CL
#define CLBUF_BVH_BATCH_CL

#include "search.cl"
#include "share.cl"

typedef struct {
    global const float* tree;
    global const float* points;
    global const float* directions;
    /// The queries' numbers, in the order to take them, or null to take them as they are.
    global const uint* order;
    uint count;
    float min_distance, max_distance;
    global BvhHit* hits;
    /// For BVH_ALL_HITS: receives each ray's count or, when there are `hits` to fill, tells where its list begins.
    global ulong* offsets;
    /// For BVH_NEAREST_POINTS: `k` of these for each query, in place of its hit.
    global BvhNearPoint* nearest;
    uint k;
} Batch;

BVH_INLINE uint query_at(Batch batch, uint position) {
    return batch.order ? batch.order[position] : position;
}

BVH_INLINE void start_query(BvhGoal goal, Batch batch, uint query, BvhSearch* search) {
    const float3 direction = bvh_is_for_rays(goal) ? vload3(query, batch.directions) : (float3)0;
    bvh_search_start(goal, search, batch.tree, vload3(query, batch.points), direction, batch.min_distance,
                     batch.max_distance);
    if (goal == BVH_NEAREST_POINTS) {
        bvh_ranking_start(&search->ranking, batch.k, search->limit);
    } else if (goal == BVH_ALL_HITS && batch.hits) {
        search->list = batch.hits + batch.offsets[query];
    }
}

BVH_INLINE void finish_query(BvhGoal goal, Batch batch, uint query, const BvhSearch* search) {
    if (goal == BVH_NEAREST_POINTS) {
        BVH_LIST_RANKING(batch.nearest + (size_t)query * batch.k, search->ranking, batch.k, search->scale,
                         batch.max_distance);
    } else if (goal != BVH_ALL_HITS) {
        batch.hits[query] = bvh_search_result(goal, search, batch.max_distance);
    } else if (!batch.hits) {
        batch.offsets[query] = search->hit_count;
    }
}

#if CLBUF_BVH_WIDTH == 16

/// The searches that a work-item keeps going.
#define SLOTS 32

/// A tree with fewer words of nodes than this stays in the cache, and fetching ahead only costs time.
#define CACHED_NODE_WORDS (1 << 19)

/// As many cache lines as a node has, which cover a leaf too.
BVH_INLINE void fetch_link_ahead(global const float* tree, uint link) {
    const size_t leaf = bvh_leaf_word(tree, link);
    const size_t node = bvh_node_word(link < BVH_LEAF ? link : BVH_ROOT);
    global const float* words = tree + (bvh_is_leaf(link) ? leaf : node);
#pragma unroll
    for (uint line = 0; line < BVH_ROWS; ++line) {
        fetch_ahead(words + 16 * line);
    }
}

BVH_INLINE void fetch_query_ahead(BvhGoal goal, Batch batch, uint query) {
    fetch_ahead(batch.points + 3 * (size_t)query);
    if (goal == BVH_NEAREST_POINTS) {
        fetch_ahead(batch.nearest + (size_t)query * batch.k);
        fetch_ahead(batch.nearest + (size_t)query * batch.k + batch.k - 1);
    } else {
        fetch_ahead(batch.hits + query);
    }
    if (bvh_is_for_rays(goal)) {
        fetch_ahead(batch.directions + 3 * (size_t)query);
    }
}

/// A CPU keeps many searches going, and gives each one step in turn: all nodes, all leaves, then all moves.
/// Such short, independent steps overlap in the pipeline, and memory arrives while the others run.
BVH_INLINE void run_batch(BvhGoal goal, Batch batch) {
    BvhSearch searches[SLOTS];
    BvhWalk walks[SLOTS];
    uint queries[SLOTS];
    uint links[SLOTS];
    uint next = share_edge(batch.count, get_group_id(0));
    const uint end = share_edge(batch.count, get_group_id(0) + 1);
    for (uint slot = 0; slot < SLOTS; ++slot) {
        links[slot] = BVH_NO_LINK;
    }

    const bool is_large = bvh_header(batch.tree)->first_leaf_word > CACHED_NODE_WORDS;
    uint busy = 0;
    while (busy != 0 || next < end) {
        for (uint idle = ~busy; idle != 0 && next < end; ++next) {
            const uint slot = bvh_take_bit(&idle);
            fetch_query_ahead(goal, batch, query_at(batch, min(next + LOOK_AHEAD, end - 1)));
            queries[slot] = query_at(batch, next);
            start_query(goal, batch, queries[slot], searches + slot);
            bvh_walk_start(walks + slot);
            links[slot] = BVH_ROOT;
            busy |= 1u << slot;
        }
        uint at_node = 0;
        uint done = 0;
        for (uint row = 0; row < SLOTS / 16; ++row) {
            at_node |= bvh_bits(vload16(row, links) < BVH_LEAF) << 16 * row;
            done |= bvh_bits(vload16(row, links) == BVH_NO_LINK) << 16 * row;
        }
        uint at_leaf = busy & ~at_node & ~done;
        done &= busy;
        busy &= ~done;
        while (at_node != 0) {
            const uint slot = bvh_take_bit(&at_node);
            bvh_search_node(goal, searches + slot, walks + slot, batch.tree, links[slot]);
        }
        while (at_leaf != 0) {
            const uint slot = bvh_take_bit(&at_leaf);
            bvh_search_leaf(goal, searches + slot, batch.tree, links[slot]);
        }
        for (uint moving = busy; moving != 0;) {
            const uint slot = bvh_take_bit(&moving);
            links[slot] = bvh_walk_next(walks + slot, batch.tree, bvh_search_cutoff(goal, searches + slot));
            if (is_large) {
                fetch_link_ahead(batch.tree, links[slot]);
            }
        }
        while (done != 0) {
            const uint slot = bvh_take_bit(&done);
            finish_query(goal, batch, queries[slot], searches + slot);
        }
    }
}

#else

BVH_INLINE void run_batch(BvhGoal goal, Batch batch) {
    if (get_global_id(0) < batch.count) {
        const uint query = query_at(batch, get_global_id(0));
        BvhSearch search;
        start_query(goal, batch, query, &search);
        bvh_search_run(goal, &search, batch.tree);
        finish_query(goal, batch, query, &search);
    }
}

#endif

#endif
