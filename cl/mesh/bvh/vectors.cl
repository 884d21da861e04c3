// The plain geometry that the tree's builder shares with the rest of the mesh library.
#ifndef CLBUF_BVH_VECTORS_CL
#define CLBUF_BVH_VECTORS_CL

#include "lanes.cl"

/// A triangle's three corners.
typedef struct {
    float3 a, b, c;
} Corners;

// PoCL's own dot, cross, length and fmax are calls that guard against cases which cannot arise here.
BVH_INLINE float dot_product(float3 a, float3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

BVH_INLINE float3 cross_product(float3 a, float3 b) {
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

#endif
