// Connected bodies, as sets of triangles that each know whether they face as the first one does.
#include "triangle.cl"
#include "union_find.cl"

typedef struct {
    uint triangles;
    /// Not zero if rays may slip through it.
    uint is_open;
} Body;

INLINE bool is_paired(global const uint* across, uint side) {
    return across[side] != NONE && across[across[side]] == side;
}

/// Neighbours that face the same way run along their common edge in opposite directions.
INLINE uint is_turned(global const uint* triangles, global const uint* across, uint side) {
    return triangles[side] == triangles[across[side]];
}

/// Unites the neighbours that agree or, if `turned` is 1, those that do not. Taking them in that order keeps a twist
/// in the surface from turning any region that was consistent.
kernel void unite_neighbours(global const uint* triangles, global const uint* across, uint count, uint turned,
                             global uint* parents, global uint* has_skipped) {
    bool skipped = false;
    FOR_SHARE(triangle, count) {
        for (uint side = 3 * triangle; side < 3 * triangle + 3; ++side) {
            if (across[side] < side && is_paired(across, side)) {
                if (is_turned(triangles, across, side) == turned) {
                    unite(parents, triangle, across[side] / 3, turned);
                } else {
                    skipped = true;
                }
            }
        }
    }
    raise_to(has_skipped, skipped);
}

/// Lists the first triangle of each body, in no order. A collapsed triangle is in none.
kernel void list_roots(global const uint* triangles, global const uint* parents, uint count, global uint* roots,
                       global uint* root_count) {
    FOR_SHARE(triangle, count) {
        if (parents[triangle] == NONE && !is_collapsed(vload3(triangle, triangles))) {
            roots[atomic_inc(root_count)] = triangle;
        }
    }
}

/// `roots` are in rising order. `is_irregular` is zero if all neighbours are known to be pairs that agree.
kernel void label_triangles(global const uint* triangles, global const uint* across, global const uint* roots,
                            uint root_count, uint count, uint is_irregular, uint has_cracks, global uint* parents,
                            global uint* labels, global char* agreement, global Body* bodies) {
    // Runs of one body are counted together, or every work-item would queue for the same word.
    uint body = 0;
    uint run = 0;
    FOR_SHARE(triangle, count) {
        const uint root = find_root(parents, triangle);
        agreement[triangle] = root & 1 ? -1 : 1;
        if (is_collapsed(vload3(triangle, triangles))) {
            labels[triangle] = NONE;
            continue;
        }
        if (roots[body] != root >> 1) {
            add_to(&bodies[body].triangles, run);
            body = count_below(roots, root_count, root >> 1);
            run = 0;
        }
        labels[triangle] = body;
        ++run;
        for (uint side = 3 * triangle; side < 3 * triangle + 3; ++side) {
            if (has_cracks || across[side] == NONE ||
                (is_irregular && (!is_paired(across, side) || (find_root(parents, across[side] / 3) ^ root) !=
                                                                  is_turned(triangles, across, side)))) {
                raise_to(&bodies[body].is_open, 1);
            }
        }
    }
    add_to(&bodies[body].triangles, run);
}
