// Reading a mesh's triangles.
#ifndef CLBUF_BVH_CORNERS_CL
#define CLBUF_BVH_CORNERS_CL

#include "box.cl"
#include "share.cl"

typedef struct {
    global const float* vertices;
    global const uint* triangles;
} Mesh;

typedef struct {
    float3 a, b, c;
} Corners;

BVH_INLINE Corners corners_of(Mesh mesh, uint triangle) {
    const uint3 indices = vload3(triangle, mesh.triangles);
    return (Corners){vload3(indices.x, mesh.vertices), vload3(indices.y, mesh.vertices),
                     vload3(indices.z, mesh.vertices)};
}

BVH_INLINE void fetch_corners_ahead(Mesh mesh, uint triangle) {
    global const uint* indices = mesh.triangles + 3 * (size_t)triangle;
    fetch_ahead(mesh.vertices + 3 * (size_t)indices[0]);
    fetch_ahead(mesh.vertices + 3 * (size_t)indices[1]);
    fetch_ahead(mesh.vertices + 3 * (size_t)indices[2]);
}

BVH_INLINE Box box_of(Corners corners) {
    return joined(joined((Box){corners.a, corners.a}, (Box){corners.b, corners.b}), (Box){corners.c, corners.c});
}

#endif
