#ifndef CLBUF_ANALYSIS_DISTANCE_CL
#define CLBUF_ANALYSIS_DISTANCE_CL

/// The device's clbuf::mesh::SurfaceDistance.
typedef struct {
    float distance;
    uint on_boundary;
} SurfaceDistance;

/// The largest magnitudes measured so far, as a float's bits: of all points, and of those in the overlap.
typedef struct {
    uint all, overlap;
} Peaks;

#endif
