// The steps before and after a search for closest points.
#include "../device/surface.cl"
#include "distance.cl"
#include "placement.cl"

/// Takes the points in `order` into the surface's coordinates, each run of `run_length` by its own placement.
kernel void place_points(global const float* points, ulong points_offset, global const uchar* is_used,
                         ulong is_used_offset, global const uint* order, uint count, global const Placement* placements,
                         uint run_length, global float* queries) {
    points += points_offset;
    FOR_SHARE(i, count) {
        fetch_ahead(points + 3 * (size_t)(order ? order[min(i + LOOK_AHEAD, count - 1)] : i));
        const uint source = order ? order[i] : i;
        const float3 point =
            is_used && !is_used[is_used_offset + source]
                ? (float3)NAN
                : placed(placements ? placements + source / run_length : 0, load_point(points, source));
        vstore3(point, i, queries);
    }
}

/// Puts each result back in its point's own place. `across` is null unless the target is a mesh with a boundary,
/// and `is_beyond` unless it is a cloud. From beyond `horizon`, floats cannot tell an open surface's rim from the rest,
/// and nothing there overlaps it.
///
/// A point that was computed on a face lies off it by its rounding. If `noise` is above zero, a distance that is
/// below it or below the point's own precision is therefore zero.
kernel void record_distances(global const float* queries, global const BvhHit* hits, global const uchar* is_negative,
                             global const uchar* is_beyond, global const uint* order, uint count,
                             global const uint* triangles, global const uint* across, global const uchar* on_boundary,
                             float horizon, float noise, float trusted_distance, global SurfaceDistance* results,
                             ulong results_offset, global uint* nearest, ulong nearest_offset, global Peaks* peaks) {
    const Surface surface = {0, triangles, across, on_boundary};
    float peak = 0;
    float overlap_peak = 0;
    FOR_SHARE(i, count) {
        const BvhHit hit = hits[i];
        const bool is_found = hit.triangle != BVH_MISS;
        const bool is_open =
            is_found && (across || is_beyond) &&
            (hit.distance > horizon || (across ? is_on_boundary(surface, feature_at(hit)) : is_beyond[i]));
        float distance = hit.distance;
        if (noise > 0 && distance < larger(noise, 0x1p-21f * bvh_largest_magnitude(load_point(queries, i)))) {
            distance = 0;
        }
        peak = larger(peak, is_found ? distance : 0);
        overlap_peak = larger(overlap_peak, is_found && !is_open && distance <= trusted_distance ? distance : 0);

        const uint source = order ? order[i] : i;
        const bool negates = is_negative && is_negative[i] && is_found && distance > 0;
        results[results_offset + source] = (SurfaceDistance){negates ? -distance : distance, is_open};
        if (nearest) {
            nearest[nearest_offset + source] = hit.triangle;
        }
    }
    if (peaks) {
        raise_to(&peaks->all, as_uint(peak));
        raise_to(&peaks->overlap, as_uint(overlap_peak));
    }
}
