// What triangles are sorted by: the Morton codes of their centres.
#ifndef CLBUF_BVH_KEYS_CL
#define CLBUF_BVH_KEYS_CL

#include "morton.cl"
#include "share.cl"

typedef struct {
    float3 a, b, c;
} Corners;

BVH_INLINE Corners corners_at(global const float* vertices, uint3 indices) {
    return (Corners){vload3(indices.x, vertices), vload3(indices.y, vertices), vload3(indices.z, vertices)};
}

BVH_INLINE void fetch_corners_ahead(global const float* vertices, global const uint* triangles, uint triangle) {
    global const uint* indices = triangles + 3 * (size_t)triangle;
    fetch_ahead(vertices + 3 * (size_t)indices[0]);
    fetch_ahead(vertices + 3 * (size_t)indices[1]);
    fetch_ahead(vertices + 3 * (size_t)indices[2]);
}

BVH_INLINE Box box_of(Corners corners) {
    return joined(joined((Box){corners.a, corners.a}, (Box){corners.b, corners.b}), (Box){corners.c, corners.c});
}

BVH_INLINE float3 centre_of(global const float* vertices, global const uint* triangles, uint triangle) {
    const Box box = box_of(corners_at(vertices, vload3(triangle, triangles)));
    return 0.5f * box.low + 0.5f * box.high;
}

/// The sorted triangles' keys: `rows` rows of `count` codes. Each row tells apart what the rows before it left equal.
typedef struct {
    global const uint* codes;
    uint rows, count;
} Keys;

/// Null if the two keys are equal.
BVH_INLINE global const uint* first_differing_row(Keys keys, uint a, uint b) {
    for (uint row = 0; row < keys.rows; ++row) {
        global const uint* codes = keys.codes + (size_t)row * keys.count;
        if (codes[a] != codes[b]) {
            return codes;
        }
    }
    return 0;
}

#endif
