// Whether points lie inside a mesh's solids: where their generalised winding number is above one half.
//
// That number is the mean, over all directions, of a ray's signed crossings. If the solids are watertight every ray
// gives the same, and one is enough. If they have holes, rays are cast until the verdict is plain.
#include "../bvh/crossings.cl"
#include "../bvh/hit.cl"
#include "directions.cl"

#define MOST_RAYS 128

/// What the closest triangle says of a point. It is seldom wrong, unless bodies overlap there.
enum { OUTSIDE, INSIDE, UNKNOWN };

INLINE uint side_of_closest(global const float* positions, global const uint* triangles, global const char* weights,
                            BvhHit hit, float3 point) {
    const Corners t = corners_from(positions, triangles, 3 * hit.triangle);
    const float height = dot_product(point - t.a, unit_normal(edges_of(t))) * weights[hit.triangle];
    return fabs(height) > 0.8f * hit.distance ? (height < 0 ? INSIDE : OUTSIDE) : UNKNOWN;
}

/// `first` is the winding along one ray. A few more that give the same settle it, and set `is_unanimous`.
INLINE bool wins_vote(global const float* tree, global const char* weights, float3 point, int first, uint hint,
                      bool* is_unanimous) {
    const uint enough = hint == (first != 0) ? 1 : 6;
    *is_unanimous = true;
    int sum = 0;
    int rays = 0;
    while (rays < MOST_RAYS) {
        const int winding = bvh_winding(tree, weights, point, spread_direction(rays++), 0);
        sum += winding;
        *is_unanimous &= winding == first;
        // The lead over one half is compared with about three times its standard error.
        const int lead = 2 * (int)abs(sum) - rays;
        if (*is_unanimous ? rays >= enough : rays % 8 == 0 && lead * lead > 5 * rays) {
            break;
        }
    }
    return 2 * (int)abs(sum) > rays;
}

/// Takes the points in `order`, or as they are. `hits` are their closest points, or null; they only save rays.
kernel void find_inside(global const float* tree, global const char* weights, uint is_watertight,
                        global const float* points, ulong points_offset, global const uint* order,
                        global const BvhHit* hits, uint count, global const float* positions,
                        global const uint* triangles, global uchar* is_inside) {
    // An earlier point, the ball around it that no surface enters, and its verdict.
    float3 anchor = 0;
    float clearance = -INFINITY;
    bool verdict = false;
    FOR_SHARE(i, count) {
        const uint source = order ? order[i] : i;
        const float3 point = load_point(points + points_offset, source);
        const bool has_hit = hits && hits[i].triangle != BVH_MISS;
        const float radius = has_hit ? 0.99f * hits[i].distance : -INFINITY;
        const uint hint =
            has_hit && !is_watertight ? side_of_closest(positions, triangles, weights, hits[i], point) : UNKNOWN;
        // No surface parts two balls that overlap. A hole may, so then only a point that had its own rays vouches
        // for others.
        const bool is_settled = length_of(point - anchor) < clearance + radius && (is_watertight || hint == verdict);
        bool is_sure = is_watertight;
        if (!is_settled) {
            const int winding = bvh_winding_along_axis(tree, weights, point);
            verdict = is_watertight ? winding != 0 : wins_vote(tree, weights, point, winding, hint, &is_sure);
        }
        if (!is_settled || is_watertight) {
            anchor = point;
            clearance = is_sure ? radius : -INFINITY;
        }
        is_inside[source] = verdict;
    }
}
