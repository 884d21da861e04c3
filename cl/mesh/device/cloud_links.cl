// What the fitting of a cloud's normals leaves for their orientation.
#ifndef CLBUF_MESH_CLOUD_LINKS_CL
#define CLBUF_MESH_CLOUD_LINKS_CL

/// Each point is linked to this many of its neighbours, spread from the nearest to the farthest.
#define LINKS 8

/// A point's neighbour is a stranger if it lies more than this many of the neighbour's own radii away.
#define STRANGER 4

/// The neighbours of a point.
typedef struct {
    /// The distance to the farthest.
    float radius;
    /// 1 if they lie in a plane, and 0 if no direction is thinner than another.
    float flatness;
} Patch;

#endif
