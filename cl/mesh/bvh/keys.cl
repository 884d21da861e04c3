// What triangles are sorted by: their kind, and then the Morton code of a point that stands for each.
#ifndef CLBUF_BVH_KEYS_CL
#define CLBUF_BVH_KEYS_CL

#include "corners.cl"
#include "morton.cl"

/// Each kind has a subtree of its own, so that no triangle swells the boxes of much smaller ones.
typedef enum {
    ORDINARY,
    /// Reaches from the core to a stray.
    SPIKE,
    STRAY,
    /// A point that is not finite. These sort last, and are left out.
    MISSING
} Kind;

typedef struct {
    Kind kind;
    float3 point;
} Site;

typedef struct {
    Box box;
    /// A triangle whose box has a longer side than this is long.
    float long_side;
} Core;

/// The edges of `count` well-shaped triangles would be a few times the core's side over the root of `count`.
BVH_INLINE Core core_of(Box box, uint count) {
    return (Core){box, 8 * longest_side(box) / sqrt((float)count)};
}

typedef struct {
    float3 from, to;
} Edge;

BVH_INLINE Edge longer(Edge a, Edge b) {
    return bvh_largest_magnitude(a.to - a.from) >= bvh_largest_magnitude(b.to - b.from) ? a : b;
}

/// Where the middle half of an edge crosses a plane of a coarse lattice. Slivers that lie side by side choose the same
/// few planes, wherever each one ends, so that the Morton order cuts between them and not across them.
BVH_INLINE float3 lattice_crossing(Edge edge) {
    const float3 middle = 0.5f * edge.from + 0.5f * edge.to;
    const float3 half_edge = 0.5f * edge.to - 0.5f * edge.from;
    const float most = bvh_largest_magnitude(half_edge);
    const float spacing = as_float(as_uint(most) & 0x7f800000);
    const float2 steepest = fabs(half_edge.x) == most   ? (float2)(middle.x, half_edge.x)
                            : fabs(half_edge.y) == most ? (float2)(middle.y, half_edge.y)
                                                        : (float2)(middle.z, half_edge.z);
    const float spacings = steepest.x / spacing;
    return middle + half_edge * ((rint(spacings) - spacings) * spacing / steepest.y);
}

BVH_INLINE Site site_of(Corners corners, Core core) {
    const Box box = box_of(corners);
    const bool is_in_core = contains(core.box, box);
    if (BVH_OF_POINTS || longest_side(box) <= core.long_side) {
        return (Site){is_in_core ? ORDINARY : STRAY, centre_of(box)};
    }
    Edge edge =
        longer(longer((Edge){corners.a, corners.b}, (Edge){corners.b, corners.c}), (Edge){corners.c, corners.a});
    if (contains(core.box, (Box){edge.to, edge.to})) {
        edge = (Edge){edge.to, edge.from};
    }
    if (is_in_core || !contains(core.box, (Box){edge.from, edge.from})) {
        return (Site){is_in_core ? ORDINARY : STRAY, lattice_crossing(edge)};
    }
    // Only the part of a spike that is near the core gets in the way of queries.
    const float3 along = edge.to - edge.from;
    return (Site){SPIKE, edge.from + along / bvh_largest_magnitude(along) * (0.5f * longest_side(core.box))};
}

/// The sorted triangles' keys: `rows` rows of `count` codes. Each row tells apart what the rows before it left equal.
typedef struct {
    global const uint* codes;
    uint rows, count;
} Keys;

/// Null if the two keys are equal.
BVH_INLINE global const uint* first_differing_row(Keys keys, uint a, uint b) {
    for (uint row = 0; row < keys.rows; ++row) {
        global const uint* codes = keys.codes + (size_t)row * keys.count;
        if (codes[a] != codes[b]) {
            return codes;
        }
    }
    return 0;
}

#endif
