// One iteration of robust point-to-plane ICP, for several poses at once.
// Lengths are in units of the moving mesh's radius, so that shrinking it gains nothing.

#include "../device/surface.cl"
#include "placement.cl"

/// A sample's row: the derivatives by rotation (3), translation (3) and scale, then the residual.
#define ROW_LENGTH 8
/// A work-group has one work-item for each sample, and later one for each product of two columns.
#define ALIGN_GROUP (ROW_LENGTH * ROW_LENGTH)

// The order of the host's FitSums.
enum { MATCHES, LOG_DISTANCE, INLIERS, INLIER_SQUARES, COST, TALLY_COUNT };

typedef struct {
    float centre[3];
    float radius;
    /// The distance at which a match's weight has fallen to a quarter.
    float reach;
} Fit;

typedef struct {
    float products[ALIGN_GROUP];
    float tallies[TALLY_COUNT];
} FitSums;

/// Moves the same `sample_count` samples by each of the poses.
kernel void move_samples(global const float* samples, uint sample_count, global const Placement* poses, uint count,
                         global float* moved) {
    FOR_SHARE(i, count) {
        vstore3(placed(poses + i / sample_count, load_point(samples, i % sample_count)), i, moved);
    }
}

kernel __attribute__((reqd_work_group_size(ALIGN_GROUP, 1, 1))) void
sum_fit(global const float* points, global const BvhHit* hits, global const Fit* fits, uint samples_per_fit,
        global const float* vertices, global const uint* triangles, global const uint* across,
        global const uchar* on_boundary, Fence core, global FitSums* all_sums) {
    local float rows[ALIGN_GROUP][ROW_LENGTH + 1];
    local float tallies[ALIGN_GROUP][TALLY_COUNT];
    const uint sample = get_global_id(0);
    const uint lane = get_local_id(0);
    const Fit fit = fits[sample / samples_per_fit];
    const Surface surface = {vertices, triangles, across, on_boundary};

    BvhHit hit = hits[sample];
    const bool is_found = hit.triangle != BVH_MISS;
    hit.triangle = is_found ? hit.triangle : 0;
    const Feature feature = feature_at(hit);
    const Corners corners = corners_of(surface, 3 * hit.triangle);
    // A spike to a stray is no part of the shape, and a place on it is known only roughly.
    const bool is_match = is_found && !is_on_boundary(surface, feature) && is_in_core(core, corners);
    const float distance = fmin(hit.distance / fit.radius, 1e6f);

    const float3 point = load_point(points, sample);
    const float3 offset = offset_from(corners, hit, point) / fit.radius;
    // The gradient of the distance. Very near an edge, rounding leaves the offset no direction.
    const float3 normal = feature.kind != FACE && distance > 1e-5f ? offset / distance : unit_normal(edges_of(corners));
    const float3 arm = (point - (float3)(fit.centre[0], fit.centre[1], fit.centre[2])) / fit.radius;
    const float residual = dot_product(offset, normal);
    const float8 row = (float8)(cross_product(arm, normal), normal, dot_product(arm, normal) - residual, residual);

    // The square root of the Geman-McClure weight.
    const float excess = distance / fit.reach;
    vstore8(is_match ? row / (1 + excess * excess) : (float8)0, 0, rows[lane]);

    const bool is_inlier = is_match && excess <= 1;
    tallies[lane][MATCHES] = is_match;
    tallies[lane][LOG_DISTANCE] = is_match ? log(distance + 2e-7f) : 0;
    tallies[lane][INLIERS] = is_inlier;
    tallies[lane][INLIER_SQUARES] = is_inlier ? distance * distance : 0;
    // Boundary matches count here, or sliding off the other mesh would look like a good fit.
    tallies[lane][COST] = log(distance + 1e-4f);
    barrier(CLK_LOCAL_MEM_FENCE);

    float product = 0;
    float tally = 0;
    for (uint i = 0; i < ALIGN_GROUP; ++i) {
        product += rows[i][lane / ROW_LENGTH] * rows[i][lane % ROW_LENGTH];
        tally += tallies[i][lane % TALLY_COUNT];
    }
    global FitSums* sums = all_sums + get_group_id(0);
    sums->products[lane] = product;
    if (lane < TALLY_COUNT) {
        sums->tallies[lane] = tally;
    }
}
