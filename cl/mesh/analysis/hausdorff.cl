// The largest distance from one surface to another, by branch and bound over patches of the first.
//
// The distance to a single triangle is convex, so over a patch it is at most the blend of its values at the corners.
// That holds for the closest triangle of each corner, and so for any mixture of the three: the least of these is the
// patch's bound. A patch whose bound is no higher than a distance that was already found is done; any other is cut.
#include "../bvh/point.cl"
#include "distance.cl"
#include "placement.cl"

/// The `cut` of a patch that is probed at its centre, whose closest triangle may cover it alone.
#define AT_CENTRE 3

typedef struct {
    float position[3];
    /// Negated if the corner is outside the overlap.
    float distance;
    uint nearest;
} Corner;

/// A triangle on the first surface, in the coordinates of the second. Each has a probe: the point to measure next.
typedef struct {
    /// Of the whole triangle, whose pieces may be too thin to have one.
    float normal[3];
    Corner corners[3];
    /// The side on which its probe lies, or AT_CENTRE.
    uint cut;
} Patch;

typedef struct {
    /// The patches that have been listed.
    uint count;
    /// The bits of the highest bound of any patch that is done.
    uint bound;
} Progress;

/// A bound may exceed the largest distance found by `relative` of it, or by `absolute`.
typedef struct {
    float relative, absolute;
} Tolerance;

/// What every step needs to know.
typedef struct {
    global const float* positions;
    /// Null for a cloud, each of whose points stands for a triangle.
    global const uint* triangles;
    /// The highest bounds with which a patch is done: anywhere, and wholly within the overlap.
    float goal, overlap_goal;
    global Patch* patches;
    global float* probes;
    global float* bounds;
    global Progress* progress;
} Search;

INLINE float goal_for(uint peak, Tolerance tolerance) {
    return as_float(peak) + larger(as_float(peak) * tolerance.relative, tolerance.absolute);
}

INLINE Corner corner_at(float3 point, SurfaceDistance measured, uint nearest) {
    const float distance = fabs(measured.distance);
    return (Corner){{point.x, point.y, point.z}, measured.on_boundary ? -distance : distance, nearest};
}

INLINE float3 position_of(Corner corner) {
    return (float3)(corner.position[0], corner.position[1], corner.position[2]);
}

INLINE float largest_of(float3 v) {
    return larger(larger(v.x, v.y), v.z);
}

/// A triangle of the other surface, relative to `origin`. The edges of a spike are cut short, far from there, or their
/// rounding would swamp the distance. What is left is part of the triangle, so a bound on its distance holds for both.
INLINE Corners near_part(Search search, uint triangle, float3 origin, float unit) {
    if (!search.triangles) {
        const float3 point = load_point(search.positions, triangle) - origin;
        return (Corners){point, point, point};
    }
    const Corners whole = corners_from(search.positions, search.triangles, 3 * triangle);
    const Corners t = from_nearest_corner((Corners){whole.a - origin, whole.b - origin, whole.c - origin});
    const float longest = 256 * (unit + bvh_largest_magnitude(t.a));
    const float b = bvh_largest_magnitude(t.b), c = bvh_largest_magnitude(t.c);
    return (Corners){t.a, b > longest ? t.a + (t.b - t.a) * (longest / b) : t.b,
                     c > longest ? t.a + (t.c - t.a) * (longest / c) : t.c};
}

/// For each of `count` triangles of the other surface, its distances from the corners of `t`. Lengths are divided by
/// `unit` on the way, to keep their squares in range. Where that fails, the distance is infinite.
INLINE void measure_corners(Search search, Corners t, const uint* nearest, uint count, float unit, float3* distances) {
    const float3 points[] = {(float3)0, t.b - t.a, t.c - t.a};
    float lanes[9][16] = {{0}};
#pragma unroll
    for (uint i = 0; i < count; ++i) {
        const Corners other = near_part(search, nearest[i], t.a, unit);
        const float3 vertices[] = {other.a, other.b, other.c};
#pragma unroll
        for (uint pair = 0; pair < 9; ++pair) {
            const float3 offset = (vertices[pair / 3] - points[pair % 3]) * (1 / unit);
            lanes[pair / 3 * 3][3 * i + pair % 3] = offset.x;
            lanes[pair / 3 * 3 + 1][3 * i + pair % 3] = offset.y;
            lanes[pair / 3 * 3 + 2][3 * i + pair % 3] = offset.z;
        }
    }
    float squares[16];
#pragma unroll
    for (uint first = 0; first < 3 * count; first += BVH_LANES) {
#define ROW(row) LOAD_LANES(lanes[row] + first)
        const BvhTriangles some = {{ROW(0), ROW(1), ROW(2)}, {ROW(3), ROW(4), ROW(5)}, {ROW(6), ROW(7), ROW(8)}};
        const BvhFloat measure = bvh_point_to_triangles((float3)0, some).measure;
#pragma unroll
        for (uint lane = 0; lane < BVH_LANES; ++lane) {
            squares[first + lane] = bvh_lane(measure, lane);
        }
    }
    for (uint i = 0; i < count; ++i) {
        const float3 square = vload3(i, squares);
        distances[i] = square < INFINITY ? sqrt(square) * unit : (float3)INFINITY;
    }
}

/// Where to cut: across the side whose ends disagree most about the closest triangle, about where that changes.
/// `distances[i]` holds those from the corners to the closest triangle of corner i.
INLINE float3 choose_cut(Corners t, const float3* distances, float3 own, float unit, uint* cut) {
    const float3 ahead = (float3)(distances[0].y, distances[1].z, distances[2].x) * (1 / unit);
    const float3 behind = (float3)(distances[1].x, distances[2].y, distances[0].z) * (1 / unit);
    const float3 near = own * (1 / unit);
    // How far each end of a side lies past the rim of the other end's triangle, if the other surface is flat.
    const float3 end_past = sqrt(fmax(ahead * ahead - near.yzx * near.yzx, 0));
    const float3 start_past = sqrt(fmax(behind * behind - near * near, 0));
    const float3 lengths =
        (float3)(bvh_largest_magnitude(t.b - t.a), bvh_largest_magnitude(t.c - t.b), bvh_largest_magnitude(t.a - t.c));
    const bool is_known = largest_of(end_past + start_past) < INFINITY;
    const float3 score = is_known ? fmin(end_past, start_past) + 0.05f * fmax(end_past, start_past) : lengths;
    *cut = score.x >= larger(score.y, score.z) ? 0 : score.y >= score.z ? 1 : 2;

    const float3 share = start_past / (start_past + end_past);
    const float along = *cut == 0 ? share.x : *cut == 1 ? share.y : share.z;
    const float safe = along > 0.01f && along < 0.99f ? along : 0.5f;
    const float3 start = *cut == 0 ? t.a : *cut == 1 ? t.b : t.c;
    const float3 end = *cut == 0 ? t.b : *cut == 1 ? t.c : t.a;
    return start + safe * (end - start);
}

/// A quick test that settles most triangles: distance grows no faster than one moves, and no point is farther from all
/// corners than the longest side over the root of 3. `room` is what the farthest corner leaves below the peak.
INLINE bool stays_below(Corners t, float room) {
    const float3 ab = (t.b - t.a) * (1 / room), bc = (t.c - t.b) * (1 / room), ca = (t.a - t.c) * (1 / room);
    return (room > 0) & (dot_product(ab, ab) < 2.99f) & (dot_product(bc, bc) < 2.99f) & (dot_product(ca, ca) < 2.99f);
}

/// Lists the patch with its next probe, unless it is done: then it returns the bound. `centre` is the closest triangle
/// of the patch's centre if that is known, and else NONE.
INLINE float examine(Search search, Patch patch, uint centre, bool tries_centre) {
    const Corner a = patch.corners[0], b = patch.corners[1], c = patch.corners[2];
    // A corner that floats cannot hold has no closest triangle, and nothing can be proven.
    if (max(max(a.nearest, b.nearest), c.nearest) == NONE) {
        return INFINITY;
    }
    const Corners t = {position_of(a), position_of(b), position_of(c)};
    const float3 own = fabs((float3)(a.distance, b.distance, c.distance));
    const bool is_in_overlap = (as_int(a.distance) | as_int(b.distance) | as_int(c.distance)) >= 0;
    const float rounding =
        0x1p-22f * larger(bvh_largest_magnitude(t.a), larger(bvh_largest_magnitude(t.b), bvh_largest_magnitude(t.c)));
    const float goal = (is_in_overlap ? search.overlap_goal : search.goal) + rounding;

    const float size = larger(larger(bvh_largest_magnitude(t.b - t.a), bvh_largest_magnitude(t.c - t.b)),
                              larger(bvh_largest_magnitude(t.a - t.c), FLT_MIN));
    const uint nearest[] = {a.nearest, b.nearest, c.nearest, centre != NONE ? centre : a.nearest};
    const float unit = size + largest_of(own);
    float3 d[4];
    measure_corners(search, t, nearest, 4, unit, d);
    const float3 mixtures[] = {
        d[0], d[1], d[2], d[3], (d[0] + d[1]) / 2, (d[1] + d[2]) / 2, (d[2] + d[0]) / 2, (d[0] + d[1] + d[2]) / 3};
    // Every point of the patch has a corner within `size`, which bounds its distance too.
    float bound = largest_of(own) + size;
    for (uint i = 0; i < 8; ++i) {
        bound = smaller(largest_of(mixtures[i]), bound);
    }
    if (bound <= goal) {
        return bound + rounding;
    }

    patch.cut = AT_CENTRE;
    const float3 probe = tries_centre ? t.a / 3 + t.b / 3 + t.c / 3 : choose_cut(t, d, own, unit, &patch.cut);
    const uint at = atomic_inc(&search.progress->count);
    search.patches[at] = patch;
    search.bounds[at] = bound + rounding;
    vstore3(probe, at, search.probes);
    return 0;
}

/// Examines the triangles `first` to `first + count` of the first surface, whose vertices have been measured, or else
/// the `count` `parents`, whose probes have.
kernel void examine_patches(global const float* source_positions, global const uint* source_triangles, Fence core,
                            global const Placement* placement, uint first, global const Patch* parents,
                            global const float* parent_probes, uint count, global const SurfaceDistance* measured,
                            global const uint* nearest, global const float* positions, global const uint* triangles,
                            global const Peaks* peaks, Tolerance tolerance, global Patch* patches, global float* probes,
                            global float* bounds, global Progress* progress) {
    const Search search = {
        positions, triangles, goal_for(peaks->all, tolerance), goal_for(peaks->overlap, tolerance), patches, probes,
        bounds,    progress};
    const float shrinking = 1 / length_of(vload3(0, placement->rows[0]));
    float highest = 0;
    FOR_SHARE(i, count) {
        Patch patch;
        if (parents) {
            patch = parents[i];
        } else {
            const uint3 corners = vload3(first + i, source_triangles);
            const SurfaceDistance a = measured[corners.x], b = measured[corners.y], c = measured[corners.z];
            const float peak = as_float(a.on_boundary | b.on_boundary | c.on_boundary ? peaks->all : peaks->overlap);
            const float farthest = larger(larger(fabs(a.distance), fabs(b.distance)), fabs(c.distance));
            const Corners t = {load_point(source_positions, corners.x), load_point(source_positions, corners.y),
                               load_point(source_positions, corners.z)};
            if (stays_below(t, (peak - farthest) * shrinking)) {
                continue;
            }
            vstore3(turned(placement, marked_normal(t, core)), 0, patch.normal);
            for (uint corner = 0; corner < 3; ++corner) {
                const uint vertex = source_triangles[3 * (first + i) + corner];
                patch.corners[corner] = corner_at(placed(placement, load_point(source_positions, vertex)),
                                                  measured[vertex], nearest[vertex]);
            }
        }
        const bool is_cut = parents && patch.cut != AT_CENTRE;
        for (uint half_index = 0; half_index <= is_cut; ++half_index) {
            Patch part = patch;
            if (is_cut) {
                part.corners[(patch.cut + half_index) % 3] =
                    corner_at(load_point(parent_probes, i), measured[i], nearest[i]);
            }
            highest = larger(highest, examine(search, part, parents && !is_cut ? nearest[i] : NONE, !parents));
        }
    }
    raise_to(&progress->bound, as_uint(highest));
}
