#ifndef CLBUF_BVH_HIT_CL
#define CLBUF_BVH_HIT_CL

/// The `triangle`, or the `index`, of a miss.
#define BVH_MISS 0xffffffffu

/// The device's clbuf::mesh::Hit: the point (1 - u - v) A + u B + v C of a triangle. A miss is infinitely distant.
typedef struct {
    float distance;
    uint triangle;
    float u;
    float v;
} BvhHit;

/// The device's clbuf::mesh::NearPoint: a point of a cloud, or BVH_MISS at an infinite distance.
typedef struct {
    float distance;
    uint index;
} BvhNearPoint;

#endif
