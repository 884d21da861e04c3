// The module for meshes in which crowds of triangles share one key, as when two parts lie far apart. Each crowd is
// sorted again in a grid of its own, which adds a row to the keys. All crowds lie among `count` positions from `first`.
#include "keys.cl"
#include "report.cl"

/// The first position with the same key. `known` is such a position from earlier.
BVH_INLINE uint run_start(Keys keys, uint position, uint known) {
    if (!first_differing_row(keys, known, position)) {
        return known;
    }
    for (uint span = position - known; span > 1; span -= span / 2) {
        known += first_differing_row(keys, known + span / 2, position) ? span / 2 : 0;
    }
    return known + 1;
}

BVH_INLINE bool is_crowd(Keys keys, uint start) {
    return start + BVH_CROWD < keys.count && !first_differing_row(keys, start, start + BVH_CROWD);
}

/// Crowds begin more than BVH_CROWD apart, so each has a box of its own.
BVH_INLINE uint box_index(uint start, uint first) {
    return (start - first) / BVH_CROWD;
}

kernel void bound_crowds(global const float* vertices, ulong vertices_offset, global const uint* triangles,
                         ulong triangles_offset, global const Report* report, global const uint* order,
                         global const uint* codes, uint rows, uint triangle_count, uint first, uint count,
                         global AtomicBox* boxes) {
    const Mesh mesh = {vertices + vertices_offset, triangles + triangles_offset};
    const Core core = core_of(load_box(&report->core), triangle_count);
    const Keys keys = {codes, rows, triangle_count};
    uint start = first;
    uint crowd = first;
    Box box = empty_box();
    FOR_SHARE(item, count) {
        start = run_start(keys, first + item, start);
        if (is_crowd(keys, start)) {
            if (start != crowd) {
                GROW_ATOMIC_BOX(boxes + box_index(crowd, first), box);
                box = empty_box();
                crowd = start;
            }
            const float3 point = site_of(corners_of(mesh, order[first + item]), core).point;
            box = joined(box, (Box){point, point});
        }
    }
    if (box.low.x < INFINITY) {
        GROW_ATOMIC_BOX(boxes + box_index(crowd, first), box);
    }
}

/// Sorting by these keys moves triangles only within their crowds.
kernel void encode_crowds(global const float* vertices, ulong vertices_offset, global const uint* triangles,
                          ulong triangles_offset, global const Report* report, global const uint* order,
                          global const uint* codes, uint rows, uint triangle_count, uint first, uint count,
                          global const AtomicBox* boxes, global ulong* sort_keys) {
    const Mesh mesh = {vertices + vertices_offset, triangles + triangles_offset};
    const Core core = core_of(load_box(&report->core), triangle_count);
    const Keys keys = {codes, rows, triangle_count};
    uint start = first;
    FOR_SHARE(item, count) {
        start = run_start(keys, first + item, start);
        uint code = 0;
        if (is_crowd(keys, start)) {
            code = morton_code(site_of(corners_of(mesh, order[first + item]), core).point,
                               grid_over(load_box(boxes + box_index(start, first))));
        }
        sort_keys[item] = (ulong)(start - first) << MORTON_BITS | code;
    }
}

kernel void append_row(global const ulong* sort_keys, uint count, global uint* row, ulong row_offset) {
    FOR_SHARE(item, count) {
        row[row_offset + item] = (uint)sort_keys[item] & ((1u << MORTON_BITS) - 1);
    }
}
