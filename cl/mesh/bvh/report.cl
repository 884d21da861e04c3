#ifndef CLBUF_BVH_REPORT_CL
#define CLBUF_BVH_REPORT_CL

#include "box.cl"

/// The device's bvh::Report, which says what each field holds.
typedef struct {
    AtomicBox core;
    uint farthest_stray;
    uint inverted_bad_triangle;
    uint missing_points;
    uint largest_crowd;
    uint crowding;
    uint inverted_crowds_begin;
    uint crowds_end;
    uint level_sizes[32];
} Report;

#endif
