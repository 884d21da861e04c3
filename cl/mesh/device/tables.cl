// The hash tables that bring together vertices at one position, and sides on one edge. Empty slots hold NONE.
#ifndef CLBUF_MESH_TABLES_CL
#define CLBUF_MESH_TABLES_CL

#include "triangle.cl"

typedef struct {
    /// How many vertices were found to be another's twin, or near enough to one.
    uint welds;
    /// Not zero if some triangle is collapsed, has a copy, or shares an edge with two others.
    uint is_irregular;
    uint boundary_edges;
    uint duplicates;
} LinkFindings;

INLINE bool is_same_point(float3 a, float3 b) {
    return (a.x == b.x) & (a.y == b.y) & (a.z == b.z);
}

/// A slot of the vertex table holds a vertex in these bits. The rest hold some of its hash, so that most slots of other
/// vertices can be passed over without fetching their positions.
INLINE uint vertex_bits(uint vertex_count) {
    return ~0u >> clz(vertex_count);
}

INLINE uint next_slot(uint slot, uint slot_count) {
    return slot + 1 < slot_count ? slot + 1 : 0;
}

/// An edge is first tried in this many slots beside its lower vertex's own place. Meshes tend to number neighbours
/// alike, so those are in the cache. The rest of the table takes what spills over, as around the hub of a fan.
#define NEAR_SLOTS 8

typedef struct {
    /// The slots, not counting NEAR_SLOTS more at the end.
    uint slot_count;
    /// The slots for each vertex, times 256.
    uint spacing;
} EdgeTable;

INLINE uint edge_slot(EdgeTable table, uint low, uint high, uint attempt) {
    if (attempt < NEAR_SLOTS / 2) {
        return (uint)((ulong)low * table.spacing >> 8) + (high + attempt) % NEAR_SLOTS;
    }
    return slot_of(scrambled(scrambled(low ^ scrambled(high)) + attempt), table.slot_count);
}

INLINE bool lies_on_edge(global const uint* triangles, uint side, uint low, uint high) {
    const uint from = triangles[side];
    const uint to = triangles[next_side(side)];
    return (min(from, to) == low) & (max(from, to) == high);
}

#endif
