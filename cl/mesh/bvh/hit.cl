#ifndef CLBUF_BVH_HIT_CL
#define CLBUF_BVH_HIT_CL

/// The `triangle` of a miss.
#define BVH_MISS 0xffffffffu

/// The device's clbuf::mesh::Hit: the point (1 - u - v) A + u B + v C of a triangle. A miss is infinitely distant.
typedef struct {
    float distance;
    uint triangle;
    float u;
    float v;
} BvhHit;

#endif
