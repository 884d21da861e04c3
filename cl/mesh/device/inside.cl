// Whether points lie inside a mesh's solids: where their generalised winding number is above one half.
//
// That number is the mean, over all directions, of a ray's signed crossings. If the solids are watertight every ray
// gives the same, and one is enough. If they have holes, rays are cast until the verdict is plain.
//
// A point whose distance is known can mostly do without, by taking the number over from a point just before it. If the
// empty balls around the two overlap, it is the same. If they do not, it differs by the crossings between them.
#include "../bvh/crossings.cl"
#include "directions.cl"
#include "surface.cl"

#define MOST_RAYS 128

typedef struct {
    uint is_watertight;
    /// If so, a negative winding number lies in two cavities, and not in a lobe that is turned inside out.
    uint cavities_overlap;
    /// No point farther than this from the one before it takes its number over.
    float longest_step;
    /// A point nearer than this to the surface might be on either side of it, and passes its number to no other.
    float least_clearance;
} WindingRules;

/// What the closest triangle says: 1 for inside, -1 for outside, or 0. It is seldom wrong, unless bodies overlap there.
INLINE int side_of_closest(Surface surface, global const char* weights, BvhHit hit, float3 point) {
    const Corners t = corners_of(surface, 3 * hit.triangle);
    const float height = dot_product(point - t.a, unit_normal(edges_of(t))) * weights[hit.triangle];
    return fabs(height) > 0.8f * hit.distance ? (height < 0 ? 1 : -1) : 0;
}

/// The latest points whose winding numbers are sure, one in each lane, each with the radius of its empty ball.
typedef struct {
    float x[BVH_LANES], y[BVH_LANES], z[BVH_LANES], radius[BVH_LANES];
    int winding[BVH_LANES];
    uint latest;
} Anchors;

/// One bit for each anchor whose ball overlaps the one around `point`.
INLINE uint overlapping(const Anchors* anchors, float3 point, float radius) {
    const BvhVector gap = {(LOAD_LANES(anchors->x) - point.x) * (1 / radius),
                           (LOAD_LANES(anchors->y) - point.y) * (1 / radius),
                           (LOAD_LANES(anchors->z) - point.z) * (1 / radius)};
    const BvhFloat reach = 0.99f + LOAD_LANES(anchors->radius) * (0.99f / radius);
    return bvh_bits((reach > 0) & (bvh_dot(gap, gap) < reach * reach));
}

INLINE void add_anchor(Anchors* anchors, float3 point, float radius, int winding) {
    const uint lane = anchors->latest = (anchors->latest + 1) % BVH_LANES;
    anchors->x[lane] = point.x;
    anchors->y[lane] = point.y;
    anchors->z[lane] = point.z;
    anchors->radius[lane] = radius;
    anchors->winding[lane] = winding;
}

/// The winding number, rounded. With a `step` of some length, it first tries the crossings on the way to a point whose
/// number is `known`. That way may lead through a hole, so `hint` has to agree. Sets `is_sure` unless a vote is close.
INLINE int find_winding(global const float* tree, global const char* weights, bool is_watertight, float3 point,
                        int hint, float3 step, int known, bool* is_sure) {
    int sum = 0;
    bool is_split = false;
    *is_sure = true;
    // One loop serves the step and the rays, since each use of the tree costs the compiler a good part of a second.
    for (int rays = is_zero(step);; ++rays) {
        const int winding = bvh_winding(tree, weights, point, rays == 0 ? step : spread_direction(rays), 0,
                                        rays == 0 ? length_of(step) : INFINITY);
        if (rays == 0) {
            if (is_watertight || hint == (known + winding != 0 ? 1 : -1)) {
                return known + winding;
            }
            continue;
        }
        sum += winding;
        is_split |= sum != rays * winding;
        // Rays that agree need to be two with the hint, or more without it. Once they differ, their mean has to lie
        // about three of its standard errors from one half.
        const int margin = 2 * (int)abs(sum) - rays;
        *is_sure = is_watertight || (is_split ? rays % 8 == 0 && margin * margin > 5 * rays
                                              : rays + 4 * hint * (sum != 0 ? 1 : -1) >= 6);
        if (*is_sure || rays == MOST_RAYS) {
            const int size = (2 * (int)abs(sum) + rays - 1) / (2 * rays);
            return sum < 0 ? -size : size;
        }
    }
}

/// Takes the points in `order`, or as they are. `hits` are their closest points, or null.
kernel void find_inside(global const float* tree, global const char* weights, WindingRules rules,
                        global const float* points, ulong points_offset, global const uint* order,
                        global const BvhHit* hits, uint count, global const float* positions,
                        global const uint* triangles, global const uint* across, global const uchar* on_boundary,
                        global uchar* is_inside) {
    const Surface surface = {positions, triangles, across, on_boundary};
    Anchors anchors = {.latest = 0};
    for (uint lane = 0; lane < BVH_LANES; ++lane) {
        anchors.radius[lane] = -INFINITY;
    }
    FOR_SHARE(i, count) {
        const uint source = order ? order[i] : i;
        const float3 point = load_point(points + points_offset, source);
        const BvhHit hit = hits ? hits[i] : (BvhHit){INFINITY, BVH_MISS, 0, 0};
        const bool is_found = hit.triangle != BVH_MISS;
        // A ball that touches the rim of a hole may reach through it.
        const bool has_ball = is_found && (rules.is_watertight || !is_on_boundary(surface, feature_at(hit)));
        const uint met = has_ball ? overlapping(&anchors, point, hit.distance) : 0;
        int winding = anchors.winding[bvh_highest_bit(met | 1)];
        bool is_sure = true;
        if (met == 0 && hit.distance > 0) {
            const uint latest = anchors.latest;
            const float3 step = (float3)(anchors.x[latest], anchors.y[latest], anchors.z[latest]) - point;
            const bool steps =
                has_ball && anchors.radius[latest] > 0 && bvh_largest_magnitude(step) < rules.longest_step;
            const int hint = is_found && !rules.is_watertight ? side_of_closest(surface, weights, hit, point) : 0;
            winding = find_winding(tree, weights, rules.is_watertight, point, hint, steps ? step : (float3)0,
                                   anchors.winding[latest], &is_sure);
        }
        if (has_ball && is_sure &&
            hit.distance > larger(rules.least_clearance, 0x1p-18f * bvh_largest_magnitude(point))) {
            add_anchor(&anchors, point, hit.distance, winding);
        }
        is_inside[source] = rules.cavities_overlap ? winding > 0 : winding != 0;
    }
}
