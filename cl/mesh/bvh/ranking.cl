// The nearest points that a query has met so far, in order. No step indexes it by the data, so it lives in registers.
#ifndef CLBUF_BVH_RANKING_CL
#define CLBUF_BVH_RANKING_CL

#include "hit.cl"
#include "layout.cl"

/// The most points that a kernel's queries may ask for. Time grows with it, whatever they do ask for.
#ifndef BVH_MAX_NEAREST
#define BVH_MAX_NEAREST 16
#endif

#define BVH_RANKING_ROWS ((BVH_MAX_NEAREST + BVH_LANES - 1) / BVH_LANES)
#define BVH_RANKING_SLOTS (BVH_RANKING_ROWS * BVH_LANES)

#if BVH_RANKING_ROWS <= 32
#define BVH_UNROLL_RANKING _Pragma("unroll")
#else
#define BVH_UNROLL_RANKING _Pragma("unroll 4")
#endif

/// A ranking of k points uses the last k slots, so that the one to beat is always in the same place.
typedef struct {
    BvhFloat measures[BVH_RANKING_ROWS];
    /// The bits of each point's marked index, or zero while there is none.
    BvhFloat indices[BVH_RANKING_ROWS];
} BvhRanking;

/// Below every measure, which keeps the slots that are not used out of the way.
#define BVH_UNUSED_SLOT (-1.0f)

/// What each slot of `row` has in the slot before it.
BVH_INLINE BvhFloat bvh_slots_before(BvhFloat row_before, BvhFloat row) {
#if BVH_LANES == 16
    return (float16)(row_before.sf, row.s012, row.s3456, row.s789abcde);
#else
    return row_before;
#endif
}

BVH_INLINE void bvh_ranking_start(BvhRanking* ranking, uint k, float limit) {
    BVH_UNROLL_RANKING for (int row = 0; row < BVH_RANKING_ROWS; ++row) {
        const BvhInt is_used = row * BVH_LANES + BVH_LANE_INDEX >= BVH_RANKING_SLOTS - (int)k;
        ranking->measures[row] = is_used ? (BvhFloat)limit : (BvhFloat)BVH_UNUSED_SLOT;
        ranking->indices[row] = 0;
    }
}

/// Only measures below this can enter.
BVH_INLINE float bvh_ranking_limit(const BvhRanking* ranking) {
    return bvh_lane(ranking->measures[BVH_RANKING_ROWS - 1], BVH_LANES - 1);
}

/// Puts a point in its place, if it has one, and moves the farther ones up.
BVH_INLINE void bvh_rank(BvhRanking* ranking, float measure, float index) {
    BvhFloat last_measures = BVH_UNUSED_SLOT;
    BvhFloat last_indices = 0;
    BVH_UNROLL_RANKING for (int row = 0; row < BVH_RANKING_ROWS; ++row) {
        const BvhFloat measures = ranking->measures[row];
        const BvhFloat indices = ranking->indices[row];
        const BvhFloat before = bvh_slots_before(last_measures, measures);
        const BvhFloat arriving = BVH_MAX(before, (BvhFloat)measure);
        const BvhFloat arriving_indices = measure < before ? bvh_slots_before(last_indices, indices) : (BvhFloat)index;
        ranking->measures[row] = BVH_MIN(arriving, measures);
        ranking->indices[row] = measure < measures ? arriving_indices : indices;
        last_measures = measures;
        last_indices = indices;
    }
}

/// Writes the k points, nearest first and misses last. A macro, because `list` may be global or private.
#define BVH_LIST_RANKING(list, ranking, k, scale, max_distance)                                                        \
    BVH_UNROLL_RANKING for (int row = 0; row < BVH_RANKING_ROWS; ++row) {                                              \
        const BvhFloat distances = sqrt(fabs((ranking).measures[row])) / (scale);                                      \
        const BvhInt is_found = ((ranking).indices[row] != 0) & (distances <= (max_distance));                         \
        const BvhFloat listed = is_found ? distances : (BvhFloat)INFINITY;                                             \
        const BvhInt names = is_found ? BVH_AS_INT((ranking).indices[row]) & (int)BVH_INDEX_BITS : (BvhInt)-1;         \
        const int first = row * BVH_LANES + (int)(k)-BVH_RANKING_SLOTS;                                                \
        for (int lane = max(-first, 0); lane < BVH_LANES; ++lane) {                                                    \
            (list)[first + lane] =                                                                                     \
                (BvhNearPoint){bvh_lane(listed, lane), as_uint(bvh_lane(BVH_AS_FLOAT(names), lane))};                  \
        }                                                                                                              \
    }

#endif
