// The program for meshes in which a crowd of triangles shares one key, as when a stray vertex lies far from the rest.
// Each crowd is sorted again in a grid of its own, which adds a row to the keys.
#include "keys.cl"
#include "share.cl"

/// The first position with the same key. `known` is such a position from earlier, or zero.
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

/// Crowds begin more than BVH_CROWD apart, so each has six words of its own.
BVH_INLINE uint bounds_word(uint start) {
    return start / BVH_CROWD * 6;
}

kernel void bound_crowds(global const float* vertices, ulong vertices_offset, global const uint* triangles,
                         ulong triangles_offset, global const uint* order, global const uint* codes, uint rows,
                         uint count, global uint* bounds) {
    const Keys keys = {codes, rows, count};
    uint start = 0;
    uint crowd = 0;
    Box box = empty_box();
    FOR_SHARE(position, count) {
        start = run_start(keys, position, start);
        if (is_crowd(keys, start)) {
            if (start != crowd) {
                GROW_BOUNDS(bounds + bounds_word(crowd), box);
                box = empty_box();
                crowd = start;
            }
            const float3 centre = centre_of(vertices + vertices_offset, triangles + triangles_offset, order[position]);
            box = joined(box, (Box){centre, centre});
        }
    }
    GROW_BOUNDS(bounds + bounds_word(crowd), box);
}

/// Sorting by these keys moves triangles only within their crowds.
kernel void encode_crowds(global const float* vertices, ulong vertices_offset, global const uint* triangles,
                          ulong triangles_offset, global const uint* order, global const uint* codes, uint rows,
                          uint count, global const uint* bounds, global ulong* sort_keys) {
    const Keys keys = {codes, rows, count};
    uint start = 0;
    FOR_SHARE(position, count) {
        start = run_start(keys, position, start);
        uint code = 0;
        if (is_crowd(keys, start)) {
            code = morton_code(centre_of(vertices + vertices_offset, triangles + triangles_offset, order[position]),
                               cube_around(load_bounds(bounds + bounds_word(start))));
        }
        sort_keys[position] = (ulong)start << 32 | code;
    }
}

kernel void append_row(global const ulong* sort_keys, uint rows, uint count, global uint* codes) {
    FOR_SHARE(position, count) {
        codes[(size_t)rows * count + position] = (uint)sort_keys[position];
    }
}
