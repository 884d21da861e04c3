// The shape of the points around a point of a cloud.
#ifndef CLBUF_MESH_NEIGHBOURHOOD_CL
#define CLBUF_MESH_NEIGHBOURHOOD_CL

#include "../bvh/scatter.cl"
#include "../bvh/traverse.cl"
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

/// Sums up to `k` of the points that are nearest to one of the tree's own, and lists them in `nearest`.
INLINE Neighbourhood find_neighbourhood(global const float* tree, global const float* points, uint index, uint k,
                                        BvhNearPoint* nearest) {
    const float3 point = load_point(points, index);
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
    return around;
}

#endif
