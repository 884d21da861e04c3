// Sorts out the edges where more than two triangles meet, or where triangles lie on top of each other.
//
// The sides of such an edge are paired in the file's order, so that bodies which touch stay apart and each layer of a
// doubled surface stays whole. Faces that leave the edge in the same direction are "stacked": they never pair, and if
// there are no others the edge is open.
#include "tables.cl"

/// Only this many sides of an edge, the lowest, are paired.
#define MOST_PAIRED 16
/// A walk around an edge stops here, so that any number of faces on it take linear time.
#define LONGEST_WALK 1024

/// A mesh whose sides link_sides has put in rings.
typedef struct {
    global const float* positions;
    /// As they were given, and as they were welded.
    global const uint* given;
    global const uint* triangles;
    global const uint* rings;
    global const uint* slots;
    EdgeTable table;
} Linked;

/// The first side to have reached the edge between two vertices, or NONE if no real triangle has that edge.
INLINE uint side_between(Linked mesh, uint from, uint to) {
    for (uint attempt = 0;; ++attempt) {
        const uint found = mesh.slots[edge_slot(mesh.table, min(from, to), max(from, to), attempt)];
        if (found == NONE || lies_on_edge(mesh.triangles, found, min(from, to), max(from, to))) {
            return found;
        }
    }
}

/// A face, as seen from one of its edges.
typedef struct {
    uint side;
    /// The vertex that is not on the edge.
    uint apex;
    /// The same for all faces that shared the edge before it was welded.
    uint given_edge;
    /// Whether the side runs from the edge's lower vertex.
    bool is_forward;
    /// The normal that the face has if it does run that way.
    float3 normal;
    /// The cosines of the face's angles at the edge's lower and higher vertex.
    float2 cosines;
} Wing;

INLINE Wing wing_of(Linked mesh, uint side) {
    const uint next = next_side(side);
    const bool is_forward = mesh.triangles[side] < mesh.triangles[next];
    const float3 normal = normal_of(mesh.positions, mesh.triangles, side / 3);
    const Corners t = corners_from(mesh.positions, mesh.triangles, side);
    const float3 along = (t.b - t.a) / length_of(t.b - t.a);
    const float2 cosines = {dot_product(along, t.c - t.a) / length_of(t.c - t.a),
                            dot_product(along, t.b - t.c) / length_of(t.b - t.c)};
    return (Wing){
        side,       mesh.triangles[next_side(next)], scrambled(mesh.given[side]) + scrambled(mesh.given[next]),
        is_forward, is_forward ? normal : -normal,   is_forward ? cosines : cosines.yx};
}

/// Faces that cross each other, and whose apexes share an edge, are halves of one quad that is cut along both of its
/// diagonals. Such a quad need not be quite flat.
INLINE bool are_stacked(Linked mesh, Wing a, Wing b) {
    const float tilt = is_zero(a.normal) ? 1 : bvh_largest_magnitude(a.normal - b.normal);
    const bool are_crossed = (a.cosines.x - b.cosines.x) * (a.cosines.y - b.cosines.y) < -0.01f;
    return a.apex == b.apex || tilt < 1e-3f ||
           (tilt < 0.4f && are_crossed && side_between(mesh, a.apex, b.apex) != NONE);
}

/// Lists the lowest sides of the ring through `side` in rising order, and returns their number.
INLINE uint lowest_sides(global const uint* rings, uint side, uint* lowest) {
    uint count = 0;
    uint member = side;
    for (uint step = 0; step < LONGEST_WALK && (step == 0 || member != side); ++step, member = rings[member]) {
        if (count < MOST_PAIRED || member < lowest[count - 1]) {
            count = min(count + 1, (uint)MOST_PAIRED);
            uint at = count - 1;
            for (; at > 0 && lowest[at - 1] > member; --at) {
                lowest[at] = lowest[at - 1];
            }
            lowest[at] = member;
        }
    }
    return count;
}

/// The side that `own` pairs with, or else any that it is not stacked on, or else NONE. Sides that run in opposite
/// directions, as those of a consistent surface do, are paired first, and before all those that needed no weld.
INLINE uint partner_of(Linked mesh, Wing own, const Wing* wings, uint count) {
    uint paired = 0;
    for (uint round = 0; round < 3; ++round) {
        for (uint i = 0; i < count; ++i) {
            for (uint j = i + 1; j < count && !(paired >> i & 1); ++j) {
                const bool suits = round == 2 || (wings[i].is_forward != wings[j].is_forward &&
                                                  (round == 1 || wings[i].given_edge == wings[j].given_edge));
                if (suits && !(paired >> j & 1) && !are_stacked(mesh, wings[i], wings[j])) {
                    if (wings[i].side == own.side || wings[j].side == own.side) {
                        return wings[i].side ^ wings[j].side ^ own.side;
                    }
                    paired |= 1u << i | 1u << j;
                }
            }
        }
    }
    for (uint i = 0; i < count; ++i) {
        if (!are_stacked(mesh, own, wings[i])) {
            return wings[i].side;
        }
    }
    return NONE;
}

/// One bit for each corner of `t` near which `cover`, a triangle in the same plane, lies on it.
INLINE uint covered_corners(Corners t, Corners cover) {
    const float scale = 1 / larger(bvh_largest_magnitude(cover.b - cover.a), bvh_largest_magnitude(cover.c - cover.a));
    const float3 ab = (cover.b - cover.a) * scale;
    const float3 ac = (cover.c - cover.a) * scale;
    const float3 normal = cross_product(ab, ac);
    const float3 dual = normal / dot_product(normal, normal);
    const float3 corners[] = {t.a - cover.a, t.b - cover.a, t.c - cover.a};
    uint bits = 0;
    for (uint corner = 0; corner < 3; ++corner) {
        const float3 inset = (0.85f * corners[corner] + 0.05f * (corners[0] + corners[1] + corners[2])) * scale;
        const float u = dot_product(cross_product(inset, ac), dual);
        const float v = dot_product(cross_product(ab, inset), dual);
        bits |= (u > -0.02f && v > -0.02f && u + v < 1.02f) << corner;
    }
    return bits;
}

/// Some side of a real triangle on the same edge, or NONE. Of two, it is the lower, whichever came first.
INLINE uint real_side_on(Linked mesh, uint side) {
    const uint found = side_between(mesh, mesh.triangles[side], mesh.triangles[next_side(side)]);
    return found != NONE ? min(found, mesh.rings[found]) : NONE;
}

/// Finds the lowest side of a real triangle that starts at each vertex. `first_sides` starts as NONE.
kernel void find_first_sides(global const uint* triangles, uint count, global uint* first_sides) {
    FOR_SHARE(side, count) {
        global uint* first = first_sides + triangles[side];
        if (side < CLBUF_LOAD_SHARED(first) && !is_collapsed(vload3(side / 3, triangles))) {
            atomic_min(first, side);
        }
    }
}

/// Turns the `rings` of link_sides into pairs, and names the earlier triangle that each duplicate lies on.
kernel void pair_sides(global const float* positions, global const uint* given, global const uint* triangles,
                       global const uint* rings, global const uchar* is_irregular, uint count, global const uint* slots,
                       EdgeTable table, global const uint* first_sides, global uint* across, global uint* originals,
                       global LinkFindings* findings) {
    const Linked mesh = {positions, given, triangles, rings, slots, table};
    uint duplicates = 0;
    FOR_SHARE(triangle, count) {
        uint original = triangle;
        uint covered = 0;
        for (uint side = 3 * triangle; side < 3 * triangle + 3; ++side) {
            const uint other = rings[side];
            if (is_irregular[triangle] && is_collapsed(vload3(triangle, triangles))) {
                // A point on it needs a way to the real triangles there.
                across[side] = triangles[side] == triangles[next_side(side)] ? first_sides[triangles[side]]
                                                                             : real_side_on(mesh, side);
                continue;
            }
            if (other == NONE || !(is_irregular[triangle] | is_irregular[other / 3])) {
                across[side] = other;
                continue;
            }
            uint sides[MOST_PAIRED];
            Wing wings[MOST_PAIRED];
            const uint wing_count = lowest_sides(rings, side, sides);
            const Wing own = wing_of(mesh, side);
            for (uint i = 0; i < wing_count; ++i) {
                wings[i] = wing_of(mesh, sides[i]);
                if (sides[i] < side && are_stacked(mesh, own, wings[i])) {
                    original = min(original, sides[i] / 3);
                    covered |= own.apex == wings[i].apex
                                   ? 7
                                   : covered_corners(corners_from(positions, triangles, 3 * triangle),
                                                     corners_from(positions, triangles, sides[i]));
                }
            }
            across[side] = partner_of(mesh, own, wings, wing_count);
        }
        originals[triangle] = covered == 7 ? original : triangle;
        duplicates += covered == 7;
    }
    add_to(&findings->duplicates, duplicates);
}
