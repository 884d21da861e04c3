// Learns which way each body faces, and whether it encloses anything, from lines through points on it. The winding
// numbers just before and just behind a surface add up to 1 on a closed one that faces outwards, and to 0 on a flat
// one.
#include "../bvh/crossings.cl"
#include "directions.cl"

/// What the host has decided about a body so far.
typedef struct {
    /// How many probes each of its triangles sends, on average.
    float rate;
    /// Bodies with the same group are judged as one.
    uint group;
    /// 1 if it faces as its first triangle does, and else -1.
    int facing;
    /// Whether it counts in winding numbers.
    uint counts;
} BodyRule;

typedef struct {
    float origin[3];
    /// Out of the triangle's front, as it is stored.
    float direction[3];
    /// Crossings nearer than this are of the triangle itself, or of one that lies on it.
    float clearance;
    /// The triangle's, or zero for a duplicate and for a spike to a stray.
    float area;
    uint body;
    /// For a duplicate, the body of its original; else NONE.
    uint original_body;
    int agreement;
    /// The crossings of its own group, and those of the others, each way.
    int own_ahead, own_behind, others_ahead, others_behind;
} Probe;

/// `count` may end above `capacity`, but no more are written.
kernel void send_probes(global const float* positions, global const uint* triangles, global const uint* originals,
                        global const uint* labels, global const char* agreement, uint triangle_count,
                        global const BodyRule* rules, Fence core, float scale, global Probe* probes, uint capacity,
                        global uint* count) {
    FOR_SHARE(triangle, triangle_count) {
        const uint body = labels[triangle];
        const uint seed = scrambled(triangle);
        for (uint left = body == NONE ? 0 : (uint)(rules[body].rate + fraction_of(seed)); left > 0; --left) {
            const Corners t = corners_from(positions, triangles, 3 * triangle);
            const float3 normal = unit_normal(edges_of(t));
            const uint at = is_zero(normal) ? NONE : atomic_inc(count);
            if (at >= capacity) {
                continue;
            }
            const uint step = seed + left;
            const float3 origin = point_in(t, fraction_of(scrambled(step)), fraction_of(scrambled(~step)));
            // The sum follows the cosine law, under which a body's share of escaping rays is that of its holes' area.
            const float3 direction = 1.01f * normal + spread_direction(step);
            const float reach =
                larger(bvh_largest_magnitude(t.a), larger(bvh_largest_magnitude(t.b), bvh_largest_magnitude(t.c)));
            const bool is_duplicate = originals && originals[triangle] != triangle;
            probes[at] = (Probe){{origin.x, origin.y, origin.z},
                                 {direction.x, direction.y, direction.z},
                                 0x1p-19f * reach,
                                 is_duplicate || !is_in_core(core, t) ? 0 : area_of(t, scale),
                                 body,
                                 is_duplicate ? labels[originals[triangle]] : NONE,
                                 agreement[triangle]};
        }
    }
}

/// Adds the crossings with this tree to each probe's, but for those nearer than `clearance`.
kernel void cast_probes(global const float* tree, global const uint* labels, global const char* agreement,
                        global const BodyRule* rules, float clearance, global Probe* probes, uint count) {
    FOR_SHARE(i, count) {
        global Probe* probe = probes + i;
        for (int sense = 1; sense >= -1; sense -= 2) {
            BvhCrossings walk;
            bvh_start_crossings(&walk, tree, vload3(0, probe->origin), vload3(0, probe->direction) * (float)sense,
                                larger(probe->clearance, clearance), INFINITY);
            BvhCrossing crossing;
            while (bvh_next_crossing(&walk, tree, &crossing)) {
                const uint body = labels[crossing.triangle];
                if (body != NONE && rules[body].counts) {
                    global int* sum = rules[body].group == rules[probe->body].group
                                          ? (sense > 0 ? &probe->own_ahead : &probe->own_behind)
                                          : (sense > 0 ? &probe->others_ahead : &probe->others_behind);
                    *sum += crossing.sign * agreement[crossing.triangle] * rules[body].facing;
                }
            }
        }
    }
}

/// A duplicate outside the solids faces as its original does, since a closest point may land on either.
kernel void apply_rules(global const float* positions, global const uint* triangles, global const uint* originals,
                        global const uint* labels, global const char* agreement, uint count,
                        global const BodyRule* rules, global char* facing, global char* weights) {
    FOR_SHARE(triangle, count) {
        const bool counts = labels[triangle] != NONE && rules[labels[triangle]].counts;
        const uint leader = originals && !counts ? originals[triangle] : triangle;
        int sign = labels[leader] != NONE ? agreement[leader] * rules[labels[leader]].facing : 1;
        if (leader != triangle &&
            dot_product(normal_of(positions, triangles, triangle), normal_of(positions, triangles, leader)) < 0) {
            sign = -sign;
        }
        facing[triangle] = sign;
        weights[triangle] = counts ? sign : 0;
    }
}
