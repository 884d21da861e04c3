#include "triangle.cl"

/// A duplicate adds no area.
kernel void measure_areas(global const float* positions, global const uint* triangles, global const uint* originals,
                          uint count, global float* areas) {
    FOR_SHARE(triangle, count) {
        const bool is_duplicate = originals && originals[triangle] != triangle;
        areas[triangle] = is_duplicate ? 0 : area_of(corners_from(positions, triangles, 3 * triangle), 1);
    }
}
