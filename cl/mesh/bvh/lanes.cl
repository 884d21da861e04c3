// One query meets many boxes or triangles at once. A CPU holds 16 of either in a vector register. A GPU thread takes
// a node's 4 boxes together and triangles one by one. These types let the geometry be written once for both.
#ifndef CLBUF_BVH_LANES_CL
#define CLBUF_BVH_LANES_CL

#include "clbuf/compiler.cl"

#define BVH_INLINE CLBUF_INLINE

#if CLBUF_BVH_WIDTH == 16

#define BVH_LANES 16
#define BVH_LANE_INDEX ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
typedef float16 BvhChildFloat;
typedef int16 BvhChildInt;
typedef float16 BvhFloat;
typedef int16 BvhInt;
#define BVH_AS_INT as_int16
#define BVH_AS_FLOAT as_float16

// CPU compilers make one instruction of these, and several of fmin and fmax. A NaN in `a` gives `b`.
#define BVH_MIN(a, b) ((a) < (b) ? (a) : (b))
#define BVH_MAX(a, b) ((a) > (b) ? (a) : (b))

/// One bit for each lane in which a comparison held.
BVH_INLINE uint bvh_bits(int16 comparison) {
#ifdef __AVX512DQ__
    return __builtin_ia32_cvtd2mask512(comparison);
#elif defined(__AVX__)
    return __builtin_ia32_movmskps256(as_float8(comparison.lo)) | __builtin_ia32_movmskps256(as_float8(comparison.hi))
                                                                      << 8;
#else
    const int16 sixteen = comparison & ((int16)1 << BVH_LANE_INDEX);
    const int4 four = sixteen.lo.lo | sixteen.lo.hi | sixteen.hi.lo | sixteen.hi.hi;
    return four.x | four.y | four.z | four.w;
#endif
}

BVH_INLINE uint bvh_child_bits(int16 comparison) {
    return bvh_bits(comparison);
}

BVH_INLINE bool bvh_any_child(int16 comparison) {
    return bvh_bits(comparison) != 0;
}

/// The smallest lane. Floats that are not negative order as their bits do.
BVH_INLINE int bvh_least(int16 sixteen) {
#if CLBUF_NATIVE_CPU && __clang_major__ >= 14
    return __builtin_reduce_min(sixteen);
#else
    const int8 eight = BVH_MIN(sixteen.lo, sixteen.hi);
    const int4 four = BVH_MIN(eight.lo, eight.hi);
    const int4 two = BVH_MIN(four, four.zwxy);
    return BVH_MIN(two, two.yxwz).x;
#endif
}

BVH_INLINE float bvh_least_float(float16 values) {
    return as_float(bvh_least(as_int16(values)));
}

BVH_INLINE float bvh_sum(float16 sixteen) {
    const float8 eight = sixteen.lo + sixteen.hi;
    const float4 four = eight.lo + eight.hi;
    return (four.x + four.z) + (four.y + four.w);
}

BVH_INLINE float bvh_lane(float16 values, uint lane) {
    const union {
        float16 whole;
        float lanes[16];
    } view = {values};
    return view.lanes[lane];
}

#elif CLBUF_BVH_WIDTH == 4

#define BVH_LANES 1
#define BVH_LANE_INDEX 0
typedef float4 BvhChildFloat;
typedef int4 BvhChildInt;
typedef float BvhFloat;
typedef int BvhInt;
#define BVH_AS_INT as_int
#define BVH_AS_FLOAT as_float

#define BVH_MIN(a, b) fmin(a, b)
#define BVH_MAX(a, b) fmax(a, b)

BVH_INLINE uint bvh_bits(int comparison) {
    return comparison;
}

BVH_INLINE uint bvh_child_bits(int4 comparison) {
    const int4 bits = comparison & (int4)(1, 2, 4, 8);
    return bits.x | bits.y | bits.z | bits.w;
}

BVH_INLINE bool bvh_any_child(int4 comparison) {
    return (comparison.x != 0) | (comparison.y != 0) | (comparison.z != 0) | (comparison.w != 0);
}

BVH_INLINE float bvh_least_float(float value) {
    return value;
}

BVH_INLINE float bvh_sum(float value) {
    return value;
}

BVH_INLINE float bvh_lane(float value, uint lane) {
    return value;
}

#else
#error "Build this file with the options that Bvh::module_options() returns."
#endif

// Good to two units in the last place on NVIDIA's GPUs; elsewhere its accuracy is not promised.
#if CLBUF_HAS_PTX
#define BVH_QUICK_DIVIDE(a, b) native_divide(a, b)
#else
#define BVH_QUICK_DIVIDE(a, b) ((a) / (b))
#endif

BVH_INLINE uint bvh_highest_bit(uint bits) {
    return 31 - clz(bits);
}

/// Clears the highest bit and returns its number. Taking the lowest would use instructions that, on AMD's Zen 5, wait
/// for whatever last wrote their destination, which chains together steps that are meant to overlap.
BVH_INLINE uint bvh_take_bit(uint* bits) {
    const uint bit = bvh_highest_bit(*bits);
    *bits ^= 1u << bit;
    return bit;
}

/// A vector in each lane.
typedef struct {
    BvhFloat x, y, z;
} BvhVector;

BVH_INLINE BvhVector bvh_minus(BvhVector a, BvhVector b) {
    return (BvhVector){a.x - b.x, a.y - b.y, a.z - b.z};
}

/// a - times * b
BVH_INLINE BvhVector bvh_minus_times(BvhVector a, BvhFloat times, BvhVector b) {
    return (BvhVector){a.x - times * b.x, a.y - times * b.y, a.z - times * b.z};
}

BVH_INLINE BvhVector bvh_times(BvhVector a, BvhFloat factor) {
    return (BvhVector){a.x * factor, a.y * factor, a.z * factor};
}

BVH_INLINE BvhFloat bvh_dot(BvhVector a, BvhVector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

BVH_INLINE BvhVector bvh_cross(BvhVector a, BvhVector b) {
    return (BvhVector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The sum over the lanes.
BVH_INLINE float3 bvh_sums(BvhVector a) {
    return (float3)(bvh_sum(a.x), bvh_sum(a.y), bvh_sum(a.z));
}

BVH_INLINE BvhVector bvh_select(BvhInt condition, BvhVector a, BvhVector b) {
    return (BvhVector){condition ? a.x : b.x, condition ? a.y : b.y, condition ? a.z : b.z};
}

/// The largest magnitude among a vector's components.
BVH_INLINE BvhFloat bvh_max_norm(BvhVector a) {
    const BvhFloat of_two = BVH_MAX(fabs(a.x), fabs(a.y));
    return BVH_MAX(of_two, fabs(a.z));
}

/// The power of two, at most 1, that brings a magnitude below 2^(`exponent` + 1).
BVH_INLINE BvhFloat bvh_shrinking(BvhFloat magnitude, int exponent) {
    const float bound = as_float((127 + exponent) << 23);
    const BvhInt excess = (BVH_AS_INT(BVH_MAX(magnitude, (BvhFloat)bound)) & 0x7f800000) - as_int(bound);
    return BVH_AS_FLOAT(as_int(1.0f) - excess);
}

/// A vector for each child of a node.
typedef struct {
    BvhChildFloat x, y, z;
} BvhChildVector;

BVH_INLINE BvhChildVector bvh_for_each_child(float3 v) {
    return (BvhChildVector){v.x, v.y, v.z};
}

BVH_INLINE BvhChildFloat bvh_along(BvhChildVector a, float3 direction) {
    return a.x * direction.x + a.y * direction.y + a.z * direction.z;
}

#endif
