// The leaves of a tree of points.
#ifndef CLBUF_BVH_CLOUD_LEAF_CL
#define CLBUF_BVH_CLOUD_LEAF_CL

#include "layout.cl"

/// BVH_LANES points of a leaf.
typedef struct {
    BvhVector position;
    /// The bits of each point's marked index.
    BvhFloat index;
    /// False in the lanes beyond the leaf's end.
    BvhInt present;
} BvhPoints;

#if BVH_LANES == 16

// A leaf is four rows of `count` words.
BVH_INLINE void bvh_store_point(global float* leaf, uint count, uint at, float3 point, uint index) {
    leaf[at] = point.x;
    leaf[count + at] = point.y;
    leaf[2 * count + at] = point.z;
    leaf[3 * count + at] = as_float(index | BVH_INDEX_MARK);
}

BVH_INLINE BvhPoints bvh_load_points(global const float* leaf, uint count, uint at) {
    return (BvhPoints){{vload16(0, leaf), vload16(0, leaf + count), vload16(0, leaf + 2 * count)},
                       vload16(0, leaf + 3 * count),
                       BVH_LANE_INDEX < (int)count};
}

BVH_INLINE float4 bvh_point_words(global const float* leaf, uint count, uint at) {
    return (float4)(leaf[at], leaf[count + at], leaf[2 * count + at], leaf[3 * count + at]);
}

#else

// A point is a float4.
BVH_INLINE void bvh_store_point(global float* leaf, uint count, uint at, float3 point, uint index) {
    ((global float4*)leaf)[at] = (float4)(point, as_float(index | BVH_INDEX_MARK));
}

BVH_INLINE float4 bvh_point_words(global const float* leaf, uint count, uint at) {
    return ((global const float4*)leaf)[at];
}

BVH_INLINE BvhPoints bvh_load_points(global const float* leaf, uint count, uint at) {
    const float4 words = bvh_point_words(leaf, count, at);
    return (BvhPoints){{words.x, words.y, words.z}, words.w, 1};
}

#endif

/// The way from `point` to each of the points, times `zoom`.
BVH_INLINE BvhVector bvh_ways_to_points(float3 point, float zoom, BvhPoints points) {
    return bvh_times(bvh_minus(points.position, (BvhVector){point.x, point.y, point.z}), zoom);
}

#endif
