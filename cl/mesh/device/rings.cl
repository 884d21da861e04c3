// The edges of a mesh, and the vertices around each vertex.
#include "triangle.cl"

/// Writes the two vertices of each side, the lower first. A side without length gets NONE twice, and sorts last.
kernel void list_sides(global const uint* triangles, uint side_count, global uint2* edges) {
    FOR_SHARE(side, side_count) {
        const uint from = triangles[side];
        const uint to = triangles[next_side(side)];
        edges[side] = from != to ? (uint2)(min(from, to), max(from, to)) : (uint2)NONE;
    }
}

kernel void reverse_edges(global const uint2* edges, uint count, global uint2* reversed) {
    FOR_SHARE(edge, count) {
        reversed[edge] = edges[edge].yx;
    }
}

/// Finds where each vertex, and one past the last, would first stand among the sorted `ends`.
kernel void find_ring_starts(global const uint* ends, uint end_count, uint start_count, global uint* starts) {
    FOR_SHARE(vertex, start_count) {
        starts[vertex] = count_below(ends, end_count, vertex);
    }
}
