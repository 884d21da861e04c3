// Finds each triangle's neighbours. A clean mesh needs no more than this; weld.cl and junctions.cl mend the others.
#include "tables.cl"

/// Leaves the lowest vertex of each position in the table, and counts the others.
kernel void file_vertices(global const float* positions, global const uchar* is_used, uint count, global uint* slots,
                          uint slot_count, global LinkFindings* findings) {
    const uint mask = vertex_bits(count);
    uint twins = 0;
    FOR_SHARE(vertex, count) {
        const float3 upcoming = load_point(positions, min(vertex + LOOK_AHEAD, count - 1));
        fetch_ahead(slots + slot_of(hash_of_point(upcoming), slot_count));
        if (!is_used[vertex]) {
            continue;
        }
        const float3 point = load_point(positions, vertex);
        const uint hash = hash_of_point(point);
        const uint word = (hash << 22 & ~mask) | vertex;
        for (uint slot = slot_of(hash, slot_count);; slot = next_slot(slot, slot_count)) {
            const uint other = atomic_cmpxchg(slots + slot, NONE, word);
            if (other == NONE) {
                break;
            }
            if ((other ^ word) <= mask && is_same_point(load_point(positions, other & mask), point)) {
                atomic_min(slots + slot, word);
                ++twins;
                break;
            }
        }
    }
    add_to(&findings->welds, twins);
}

/// The first side to reach an edge takes its slot. Each later one joins the ring of `across` just behind that side.
INLINE void link_side(global const uint* triangles, global uint* slots, EdgeTable table, global uint* across, uint side,
                      uint from, uint to) {
    const uint low = min(from, to);
    const uint high = max(from, to);
    for (uint attempt = 0;; ++attempt) {
        global uint* slot = slots + edge_slot(table, low, high, attempt);
        uint first = CLBUF_LOAD_SHARED(slot);
        if (first == NONE && (first = atomic_cmpxchg(slot, NONE, side)) == NONE) {
            return;
        }
        if (lies_on_edge(triangles, first, low, high)) {
            const uint second = atomic_xchg(across + first, side);
            across[side] = second == NONE ? first : second;
            return;
        }
    }
}

/// `across` starts as NONE, and ends with a ring through the sides of each edge that has several.
kernel void link_sides(global const uint* triangles, uint count, global uint* slots, EdgeTable table,
                       global uint* across) {
    FOR_SHARE(triangle, count) {
        const uint3 upcoming = vload3(min(triangle + LOOK_AHEAD, count - 1), triangles);
        fetch_ahead(slots + edge_slot(table, upcoming.x, 0, 0));
        fetch_ahead(slots + edge_slot(table, upcoming.y, 0, 0));
        fetch_ahead(slots + edge_slot(table, upcoming.z, 0, 0));
        const uint3 corners = vload3(triangle, triangles);
        if (!is_collapsed(corners)) {
            link_side(triangles, slots, table, across, 3 * triangle, corners.x, corners.y);
            link_side(triangles, slots, table, across, 3 * triangle + 1, corners.y, corners.z);
            link_side(triangles, slots, table, across, 3 * triangle + 2, corners.z, corners.x);
        }
    }
}

/// Whether a triangle with the sides `others` across it is part of a closed body of two or four faces. That may be a
/// triangle or a quad that is stored with both of its sides.
INLINE bool is_in_pillow(global const uint* across, uint3 others) {
    if (others.x == NONE || others.y == NONE) {
        return false;
    }
    const uint first = across[next_side(others.x)] / 3;
    const uint second = across[next_side(next_side(others.x))] / 3;
    const uint3 neighbours = others / 3;
    return neighbours.x == neighbours.y || (others.z != NONE && min(first, second) == min(neighbours.y, neighbours.z) &&
                                            max(first, second) == max(neighbours.y, neighbours.z));
}

/// Marks and counts the open edges, and marks the irregular triangles. A duplicate's open sides are not counted again.
kernel void find_boundary(global const uint* triangles, global const uint* across, global const uint* originals,
                          uint count, global uchar* on_boundary, global uchar* is_irregular,
                          global LinkFindings* findings) {
    uint open_edges = 0;
    bool has_irregular = false;
    FOR_SHARE(triangle, count) {
        const uint3 others = vload3(triangle, across);
        const bool collapsed = is_collapsed(vload3(triangle, triangles));
        bool irregular = collapsed | is_in_pillow(across, others);
        for (uint side = 3 * triangle; side < 3 * triangle + 3 && !collapsed; ++side) {
            if (across[side] == NONE) {
                on_boundary[triangles[side]] = on_boundary[triangles[next_side(side)]] = 1;
                open_edges += !originals || originals[triangle] == triangle;
            } else {
                irregular |= across[across[side]] != side;
            }
        }
        is_irregular[triangle] = irregular;
        has_irregular |= irregular;
    }
    add_to(&findings->boundary_edges, open_edges);
    raise_to(&findings->is_irregular, has_irregular);
}
