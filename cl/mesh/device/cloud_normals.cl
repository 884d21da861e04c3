// A cloud's normals, each that of the plane through a point's nearest neighbours.
#include "../bvh/scatter.cl"
#include "../bvh/traverse.cl"
#include "cloud_links.cl"
#include "triangle.cl"

/// The sums over a point's neighbours, itself among them. Their offsets from it are in units of `radius`.
typedef struct {
    float radius;
    uint count;
    float3 sum;
    Scatter sums;
} Neighbourhood;

INLINE void add_neighbour(Neighbourhood* around, float3 way) {
    const float3 offset = way * (1 / larger(around->radius, FLT_MIN));
    ++around->count;
    around->sum += offset;
    around->sums.squares += offset * offset;
    around->sums.products += offset.yzx * offset.zxy;
}

INLINE Scatter scatter_of(const Neighbourhood* around) {
    return scatter_about_mean(around->count, around->sum, around->sums);
}

/// Whether the points are at least about a quarter as wide as they are long. A mere row's plane is that of its noise.
INLINE bool is_broad(const Neighbourhood* around) {
    return trace_of(adjugate_of(with_unit_trace(scatter_of(around)))) > 0.06f;
}

/// A row's radius doubles up to this many times, while it holds no more than this many points.
#define MOST_DOUBLINGS 4
#define MOST_NEIGHBOURS 1024

/// Looks farther for a broad neighbourhood, as when a scanner's lines lie far apart. `links` may be null.
INLINE bool widen(Neighbourhood* around, global const float* tree, global const float* points, uint index,
                  global uint* links) {
    const float3 point = load_point(points, index);
    for (uint doublings = 1; doublings <= MOST_DOUBLINGS && around->radius > 0; ++doublings) {
        Neighbourhood wider = {.radius = around->radius * (1u << doublings)};
        BvhBall ball;
        bvh_start_ball(&ball, tree, point, wider.radius);
        for (BvhNearPoint other; bvh_next_in_ball(&ball, tree, &other);) {
            if (wider.count == MOST_NEIGHBOURS) {
                return false;
            }
            // Each point has the same chance of ending up among the links.
            const uint slot =
                wider.count < LINKS ? wider.count : slot_of(scrambled(index ^ scrambled(other.index)), wider.count + 1);
            if (links && slot < LINKS) {
                links[slot] = other.index;
            }
            add_neighbour(&wider, load_point(points, other.index) - point);
        }
        if (is_broad(&wider)) {
            *around = wider;
            return true;
        }
    }
    return false;
}

/// One less the variance along `normal` over the lesser one across it.
INLINE float flatness_of(Scatter scatter, float3 normal) {
    const Scatter m = with_unit_trace(scatter);
    const float thinnest =
        dot_product(m.squares, normal * normal) + 2 * dot_product(m.products, normal.yzx * normal.zxy);
    // The trace and the adjugate's trace give the sum and the product of the other two.
    const float sum = 1 - thinnest;
    const float product = trace_of(adjugate_of(m)) - thinnest * sum;
    const float middle = 2 * product / (sum + sqrt(larger(sum * sum - 4 * product, 0)));
    return larger(1 - thinnest / middle, 0);
}

/// Takes the `count` finite points in the tree's `order`. `all_links`, in that order, and `patches` may both be null.
kernel void fit_planes(global const float* tree, global const float* all_points, ulong points_offset,
                       global const uint* order, uint count, uint k, global float* normals, global uint* all_links,
                       global Patch* patches) {
    global const float* points = all_points + points_offset;
    FOR_SHARE(position, count) {
        const uint index = order[position];
        const float3 point = load_point(points, index);
        BvhNearPoint nearest[BVH_MAX_NEAREST];
        bvh_nearest_points(tree, point, k, INFINITY, nearest);
        // The search misses strays whose squared distances overflow. It always finds the point itself.
        uint found = k;
        while (nearest[found - 1].index == BVH_MISS) {
            --found;
        }
        Neighbourhood around = {.radius = nearest[found - 1].distance};
        for (uint rank = 0; rank < found; ++rank) {
            add_neighbour(&around, load_point(points, nearest[rank].index) - point);
        }
        global uint* links = all_links ? all_links + (size_t)position * LINKS : 0;
        for (uint link = 0; links && link < LINKS; ++link) {
            links[link] = nearest[(link + 1) * (found - 1) / LINKS].index;
        }

        const bool is_surface = is_broad(&around) || widen(&around, tree, points, index, links);
        const float3 direction = thinnest_direction(scatter_of(&around), 6);
        const float3 normal = is_zero(direction) ? direction : unit_of(direction);
        vstore3(normal, index, normals);
        if (patches) {
            patches[index] = (Patch){around.radius, is_surface ? flatness_of(scatter_of(&around), normal) : 0};
        }
    }
}
