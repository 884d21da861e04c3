// What a node records of each child, and the arithmetic across lanes that finds it.
#ifndef CLBUF_BVH_BOUNDS_CL
#define CLBUF_BVH_BOUNDS_CL

#include "box.cl"

typedef struct {
    float3 normal;
    float low, high;
} Slab;

/// A box and a slab, or an oriented box: see layout.cl.
typedef struct {
    Box box;
    Slab slab;
} Bounds;

BVH_INLINE float4 folded(BvhChildFloat values, bool adding) {
#if CLBUF_BVH_WIDTH == 16
    const float8 eight = adding ? values.lo + values.hi : BVH_MIN(values.lo, values.hi);
    return adding ? eight.lo + eight.hi : BVH_MIN(eight.lo, eight.hi);
#else
    return values;
#endif
}

/// The sum of each of four rows, or the least value in each.
BVH_INLINE float4 reduced(BvhChildFloat x, BvhChildFloat y, BvhChildFloat z, BvhChildFloat w, bool adding) {
    const float8 xy = (float8)(folded(x, adding), folded(y, adding));
    const float8 zw = (float8)(folded(z, adding), folded(w, adding));
    const float8 even = (float8)(xy.even, zw.even);
    const float8 odd = (float8)(xy.odd, zw.odd);
    const float8 pairs = adding ? even + odd : BVH_MIN(even, odd);
    return adding ? pairs.even + pairs.odd : BVH_MIN(pairs.even, pairs.odd);
}

BVH_INLINE float4 least_of(BvhChildFloat x, BvhChildFloat y, BvhChildFloat z, BvhChildFloat w) {
    return reduced(x, y, z, w, false);
}

/// The sum of the vectors, each reversed if it points away from `reference`.
BVH_INLINE float3 sum_facing(BvhChildVector vectors, float3 reference) {
    const BvhChildFloat sign = bvh_along(vectors, reference) < 0 ? (BvhChildFloat)-1 : (BvhChildFloat)1;
    return reduced(sign * vectors.x, sign * vectors.y, sign * vectors.z, 0, true).xyz;
}

BVH_INLINE float3 sum_facing_first(BvhChildVector vectors) {
    return sum_facing(vectors, (float3)(vectors.x.s0, vectors.y.s0, vectors.z.s0));
}

BVH_INLINE float squared_length(float4 v) {
    return v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
}

/// Of unit length, or zero. The last step, one of Newton's method, mends a GPU's rough root.
BVH_INLINE float4 normalised(float4 v) {
    const float largest = BVH_MAX(bvh_largest_magnitude(v.xyz), fabs(v.w));
    const float4 tamed = v * (1 / largest);
    const float4 unit = tamed * (1 / sqrt(squared_length(tamed)));
    return largest > 0x1p-120f ? unit * (1.5f - 0.5f * squared_length(unit)) : (float4)0;
}

BVH_INLINE float3 unit_vector(float3 v) {
    return normalised((float4)(v, 0)).xyz;
}

/// Takes the least x, y, z and offset, and the least of their negatives. Widens the slab against rounding.
BVH_INLINE Bounds box_and_slab(float3 normal, float4 lows, float4 negated_highs) {
    const Box box = {lows.xyz, -negated_highs.xyz};
    const float slack = BVH_SLACK * largest_coordinate(box);
    return (Bounds){box, {normal, lows.w - slack, slack - negated_highs.w}};
}

/// The least value in any lane of `lows`, and the greatest in any of `highs`.
BVH_INLINE float2 range_of(BvhChildFloat lows, BvhChildFloat highs) {
    return least_of(lows, -highs, 0, 0).xy * (float2)(1, -1);
}

#endif
