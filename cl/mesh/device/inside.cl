// Whether points lie inside a mesh's solids: where their generalised winding number is above one half.
//
// That number is the mean, over all directions, of a ray's signed crossings. If the solids are watertight every ray
// gives the same, and one is enough. If they have holes, rays are cast until the verdict is plain.
#include "../bvh/crossings.cl"
#include "directions.cl"
#include "surface.cl"

#define MOST_RAYS 128

/// What the closest triangle says of a point. It is seldom wrong, unless bodies overlap there.
enum { OUTSIDE, INSIDE, UNKNOWN };

INLINE uint side_of_closest(global const float* positions, global const uint* triangles, global const char* weights,
                            BvhHit hit, float3 point) {
    const Corners t = corners_from(positions, triangles, 3 * hit.triangle);
    const float height = dot_product(point - t.a, unit_normal(edges_of(t))) * weights[hit.triangle];
    return fabs(height) > 0.8f * hit.distance ? (height < 0 ? INSIDE : OUTSIDE) : UNKNOWN;
}

/// `first` is the winding along one ray. Sets `is_sure` unless the vote is close.
INLINE bool wins_vote(global const float* tree, global const char* weights, float3 point, int first, uint hint,
                      bool* is_sure) {
    // The votes for inside, less those for outside. The hint is worth several.
    int lead = (first != 0 ? 1 : -1) + (hint == INSIDE ? 4 : hint == OUTSIDE ? -4 : 0);
    bool is_split = false;
    int sum = 0;
    int rays = 0;
    for (*is_sure = false; rays < MOST_RAYS && !*is_sure;) {
        const int winding = bvh_winding(tree, weights, point, spread_direction(rays++), 0);
        sum += winding;
        lead += winding != 0 ? 1 : -1;
        is_split |= sum != rays * winding;
        // Once the rays differ, their mean must be about three of its standard errors from one half.
        const int margin = 2 * (int)abs(sum) - rays;
        *is_sure = is_split ? rays % 8 == 0 && margin * margin > 5 * rays : (sum != 0 ? lead : -lead) >= 6;
    }
    return 2 * (int)abs(sum) > rays;
}

/// Balls that no surface enters, around the latest points whose verdicts are sure: one in each lane.
typedef struct {
    float x[BVH_LANES], y[BVH_LANES], z[BVH_LANES], radius[BVH_LANES];
    /// One bit for each.
    uint verdicts;
    uint next;
} Balls;

/// One bit for each ball that overlaps the one around `point`.
INLINE uint overlapping(const Balls* balls, float3 point, float radius) {
    const BvhVector gap = {(LOAD_LANES(balls->x) - point.x) * (1 / radius),
                           (LOAD_LANES(balls->y) - point.y) * (1 / radius),
                           (LOAD_LANES(balls->z) - point.z) * (1 / radius)};
    const BvhFloat reach = 0.99f + LOAD_LANES(balls->radius) * (0.99f / radius);
    return bvh_bits((reach > 0) & (bvh_dot(gap, gap) < reach * reach));
}

INLINE void add_ball(Balls* balls, float3 point, float radius, bool verdict) {
    const uint lane = balls->next++ % BVH_LANES;
    balls->x[lane] = point.x;
    balls->y[lane] = point.y;
    balls->z[lane] = point.z;
    balls->radius[lane] = radius;
    balls->verdicts = (balls->verdicts & ~(1u << lane)) | (uint)verdict << lane;
}

/// Takes the points in `order`, or as they are. `hits` are their closest points, or null. They only save rays: two
/// points whose empty balls overlap have no surface between them, nor a hole, unless a ball touches its rim.
kernel void find_inside(global const float* tree, global const char* weights, uint is_watertight,
                        global const float* points, ulong points_offset, global const uint* order,
                        global const BvhHit* hits, uint count, global const float* positions,
                        global const uint* triangles, global const uint* across, global const uchar* on_boundary,
                        global uchar* is_inside) {
    const Surface surface = {positions, triangles, across, on_boundary};
    Balls balls = {.next = 0};
    for (uint lane = 0; lane < BVH_LANES; ++lane) {
        balls.radius[lane] = -INFINITY;
    }
    FOR_SHARE(i, count) {
        const uint source = order ? order[i] : i;
        const float3 point = load_point(points + points_offset, source);
        const BvhHit hit = hits ? hits[i] : (BvhHit){INFINITY, BVH_MISS, 0, 0};
        const bool is_found = hit.triangle != BVH_MISS;
        const bool has_ball = is_found && (is_watertight || !is_on_boundary(surface, feature_at(hit)));
        const uint met = has_ball ? overlapping(&balls, point, hit.distance) : 0;
        bool verdict = (met & balls.verdicts) != 0;
        bool is_sure = true;
        if (met == 0 || (verdict && (met & ~balls.verdicts) != 0)) {
            const int winding = bvh_winding_along_axis(tree, weights, point);
            verdict = winding != 0;
            if (!is_watertight) {
                const uint hint = is_found ? side_of_closest(positions, triangles, weights, hit, point) : UNKNOWN;
                verdict = wins_vote(tree, weights, point, winding, hint, &is_sure);
            }
        }
        if (has_ball && is_sure) {
            add_ball(&balls, point, hit.distance, verdict);
        }
        is_inside[source] = verdict;
    }
}
