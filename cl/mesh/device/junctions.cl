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

typedef struct {
    uint side;
    /// The vertex that is not on the edge.
    uint apex;
    /// Whether the side runs from the edge's lower vertex.
    bool is_forward;
    /// The normal that the face has if it does run that way.
    float3 normal;
} Wing;

INLINE Wing wing_of(global const float* positions, global const uint* triangles, uint side) {
    const bool is_forward = triangles[side] < triangles[next_side(side)];
    const float3 normal = normal_of(positions, triangles, side / 3);
    return (Wing){side, triangles[next_side(next_side(side))], is_forward, is_forward ? normal : -normal};
}

INLINE bool are_stacked(Wing a, Wing b) {
    return a.apex == b.apex || (!is_zero(a.normal) && magnitude(a.normal - b.normal) < 1e-3f);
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
/// directions, as those of a consistent surface do, are paired first.
INLINE uint partner_of(Wing own, const Wing* wings, uint count) {
    uint paired = 0;
    for (uint round = 0; round < 2; ++round) {
        for (uint i = 0; i < count; ++i) {
            for (uint j = i + 1; j < count && !(paired >> i & 1); ++j) {
                const bool suits = round == 1 || wings[i].is_forward != wings[j].is_forward;
                if (suits && !(paired >> j & 1) && !are_stacked(wings[i], wings[j])) {
                    if (wings[i].side == own.side || wings[j].side == own.side) {
                        return wings[i].side ^ wings[j].side ^ own.side;
                    }
                    paired |= 1u << i | 1u << j;
                }
            }
        }
    }
    for (uint i = 0; i < count; ++i) {
        if (!are_stacked(own, wings[i])) {
            return wings[i].side;
        }
    }
    return NONE;
}

/// One bit for each corner of `t` near which `cover`, a triangle in the same plane, lies on it.
INLINE uint covered_corners(Corners t, Corners cover) {
    const float scale = 1 / larger(magnitude(cover.b - cover.a), magnitude(cover.c - cover.a));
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
        bits |= (u > -1e-3f && v > -1e-3f && u + v < 1 + 1e-3f) << corner;
    }
    return bits;
}

/// Some side of a real triangle on the same edge, or NONE.
INLINE uint real_side_on(global const uint* triangles, global const uint* slots, EdgeTable table,
                         global const uint* rings, uint side) {
    const uint low = min(triangles[side], triangles[next_side(side)]);
    const uint high = max(triangles[side], triangles[next_side(side)]);
    for (uint attempt = 0;; ++attempt) {
        const uint found = slots[edge_slot(table, low, high, attempt)];
        if (found == NONE || lies_on_edge(triangles, found, low, high)) {
            return found == NONE || rings[found] == NONE || rings[rings[found]] != found ? found
                                                                                         : min(found, rings[found]);
        }
    }
}

/// Finds the lowest side of a real triangle that starts at each vertex. `first_sides` starts as NONE.
kernel void find_first_sides(global const uint* triangles, uint count, global uint* first_sides) {
    FOR_SHARE(side, count) {
        global uint* first = first_sides + triangles[side];
        if (side < LOAD_SHARED(first) && !is_collapsed(vload3(side / 3, triangles))) {
            atomic_min(first, side);
        }
    }
}

/// Turns the `rings` of link_sides into pairs, and names the earlier triangle that each duplicate lies on.
kernel void pair_sides(global const float* positions, global const uint* triangles, global const uint* rings,
                       global const uchar* is_irregular, uint count, global const uint* slots, EdgeTable table,
                       global const uint* first_sides, global uint* across, global uint* originals,
                       global LinkFindings* findings) {
    uint duplicates = 0;
    FOR_SHARE(triangle, count) {
        uint original = triangle;
        uint covered = 0;
        for (uint side = 3 * triangle; side < 3 * triangle + 3; ++side) {
            const uint other = rings[side];
            if (is_irregular[triangle] && is_collapsed(vload3(triangle, triangles))) {
                // A point on it needs a way to the real triangles there.
                across[side] = triangles[side] == triangles[next_side(side)]
                                   ? first_sides[triangles[side]]
                                   : real_side_on(triangles, slots, table, rings, side);
                continue;
            }
            if (other == NONE || !(is_irregular[triangle] | is_irregular[other / 3])) {
                across[side] = other;
                continue;
            }
            uint sides[MOST_PAIRED];
            Wing wings[MOST_PAIRED];
            const uint wing_count = lowest_sides(rings, side, sides);
            const Wing own = wing_of(positions, triangles, side);
            for (uint i = 0; i < wing_count; ++i) {
                wings[i] = wing_of(positions, triangles, sides[i]);
                if (sides[i] < side && are_stacked(own, wings[i])) {
                    original = min(original, sides[i] / 3);
                    covered |= own.apex == wings[i].apex
                                   ? 7
                                   : covered_corners(corners_from(positions, triangles, 3 * triangle),
                                                     corners_from(positions, triangles, sides[i]));
                }
            }
            across[side] = partner_of(own, wings, wing_count);
        }
        originals[triangle] = covered == 7 ? original : triangle;
        duplicates += covered == 7;
    }
    add_to(&findings->duplicates, duplicates);
}
