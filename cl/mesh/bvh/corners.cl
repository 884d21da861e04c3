// Reading a mesh's triangles. To the builder, a cloud's point is a triangle whose corners all lie there.
#ifndef CLBUF_BVH_CORNERS_CL
#define CLBUF_BVH_CORNERS_CL

#include "box.cl"
#include "share.cl"
#include "vectors.cl"

typedef struct {
    global const float* vertices;
    global const uint* triangles;
} Mesh;

BVH_INLINE uint3 indices_of(Mesh mesh, uint triangle) {
    return BVH_OF_POINTS ? (uint3)triangle : vload3(triangle, mesh.triangles);
}

BVH_INLINE Corners corners_of(Mesh mesh, uint triangle) {
    const uint3 indices = indices_of(mesh, triangle);
    return (Corners){vload3(indices.x, mesh.vertices), vload3(indices.y, mesh.vertices),
                     vload3(indices.z, mesh.vertices)};
}

BVH_INLINE void fetch_corners_ahead(Mesh mesh, uint triangle) {
    const uint3 indices = indices_of(mesh, triangle);
    fetch_ahead(mesh.vertices + 3 * (size_t)indices.x);
    fetch_ahead(mesh.vertices + 3 * (size_t)indices.y);
    fetch_ahead(mesh.vertices + 3 * (size_t)indices.z);
}

BVH_INLINE Box box_of(Corners corners) {
    return joined(joined((Box){corners.a, corners.a}, (Box){corners.b, corners.b}), (Box){corners.c, corners.c});
}

#endif
