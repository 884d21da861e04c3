// Makes one vertex of those that share a position, or that face each other across a crack.
#include "tables.cl"

/// Reads the table that file_vertices filled.
kernel void look_up_twins(global const float* positions, global const uchar* is_used, uint count,
                          global const uint* slots, uint slot_count, global uint* earlier) {
    FOR_SHARE(vertex, count) {
        const float3 point = load_point(positions, vertex);
        uint slot = slot_of(hash_of_point(point), slot_count);
        while (is_used[vertex] && !is_same_point(load_point(positions, slots[slot] & vertex_bits(count)), point)) {
            slot = next_slot(slot, slot_count);
        }
        earlier[vertex] = is_used[vertex] ? slots[slot] & vertex_bits(count) : vertex;
    }
}

/// Cells are much wider than the tolerance, so that most searches stay within one.
INLINE float3 cell_of(float3 point, float tolerance) {
    return floor(point / (16 * tolerance));
}

/// Chains the boundary's vertices, cell by cell.
kernel void chain_boundary(global const float* positions, global const uchar* on_boundary, uint count, float tolerance,
                           global uint* heads, uint head_count, global uint* next) {
    FOR_SHARE(vertex, count) {
        if (on_boundary[vertex]) {
            const uint hash = hash_of_point(cell_of(load_point(positions, vertex), tolerance));
            next[vertex] = atomic_xchg(heads + slot_of(hash, head_count), vertex);
        }
    }
}

/// A search gives up after this many vertices of one cell, so that a heap of them takes linear time.
#define LONGEST_CHAIN 1024

/// Finds the lowest vertex of the boundary within `tolerance` of each one.
kernel void find_near(global const float* positions, global const uchar* on_boundary, uint count, float tolerance,
                      global const uint* heads, uint head_count, global const uint* next, global uint* earlier,
                      global LinkFindings* findings) {
    uint welds = 0;
    FOR_SHARE(vertex, count) {
        uint lowest = vertex;
        if (on_boundary[vertex]) {
            const float3 point = load_point(positions, vertex);
            const float3 low = cell_of(point - tolerance, tolerance);
            const float3 high = cell_of(point + tolerance, tolerance);
            const uint split_axes = (low.x != high.x) | (low.y != high.y) << 1 | (low.z != high.z) << 2;
            for (uint corner = 0; corner < 8; ++corner) {
                const float3 cell = {corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y,
                                     corner & 4 ? high.z : low.z};
                uint other = corner & ~split_axes ? NONE : heads[slot_of(hash_of_point(cell), head_count)];
                for (uint step = 0; other != NONE && step < LONGEST_CHAIN; other = next[other], ++step) {
                    if (other < lowest && length_of(load_point(positions, other) - point) <= tolerance) {
                        lowest = other;
                    }
                }
            }
        }
        earlier[vertex] = lowest;
        welds += lowest != vertex;
    }
    add_to(&findings->welds, welds);
}

/// Replaces each corner by the first vertex of its group, which `earlier` leads to.
kernel void renumber_corners(global const uint* earlier, uint count, global uint* corners) {
    FOR_SHARE(corner, count) {
        uint vertex = corners[corner];
        while (earlier[vertex] != vertex) {
            vertex = earlier[vertex];
        }
        corners[corner] = vertex;
    }
}
