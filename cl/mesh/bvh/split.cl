// The tree's shape, from the root down: a node is a run of triangles in Morton order, cut where their codes part.
#include "keys.cl"
#include "report.cl"

typedef struct {
    uint first, count;
} Run;

/// How many of the run's keys lie before the highest bit in which they differ. Equal keys are halved.
BVH_INLINE uint find_cut(Keys keys, Run run, global Report* report) {
    global const uint* codes = first_differing_row(keys, run.first, run.first + run.count - 1);
    if (!codes) {
        if (run.count > BVH_CROWD) {
            atomic_max(&report->largest_crowd, run.count);
            atomic_add(&report->crowding, run.count);
            atomic_max(&report->inverted_crowds_begin, ~run.first);
            atomic_max(&report->crowds_end, run.first + run.count);
        }
        return run.count / 2;
    }
    codes += run.first;
    const uint last = codes[run.count - 1];
    const uint threshold = last & ~0u << bvh_highest_bit(codes[0] ^ last);
    uint below = 0;
    for (uint span = run.count; span > 1; span -= span / 2) {
        below += codes[below + span / 2] < threshold ? span / 2 : 0;
    }
    return below + 1;
}

BVH_INLINE uint largest_part(const Run* parts) {
    uint largest = 0;
    uint most = parts[0].count;
#pragma unroll
    for (uint part = 1; part < CLBUF_BVH_WIDTH; ++part) {
        largest = parts[part].count > most ? part : largest;
        most = max(most, parts[part].count);
    }
    return largest;
}

/// Cuts a node's run into CLBUF_BVH_WIDTH parts, some perhaps empty, and none longer than `room`.
BVH_INLINE void cut_run(Keys keys, Run run, uint room, Run* parts, global Report* report) {
    // Stopping at twigs, the runs that one node of leaves can hold, keeps the many lowest nodes well filled.
    const uint enough = min(room, run.count > BVH_TWIG_SIZE ? (uint)BVH_TWIG_SIZE : (uint)BVH_LEAF_SIZE);
    for (uint part = 0; part < CLBUF_BVH_WIDTH; ++part) {
        parts[part] = (Run){run.first, part == 0 ? run.count : 0};
    }
    uint largest = 0;
    for (uint used = 1; used < CLBUF_BVH_WIDTH && parts[largest].count > enough; ++used) {
        const Run whole = parts[largest];
        const uint cut = find_cut(keys, whole, report);
        // Parts stay in order, so that later passes stream through memory.
        for (uint part = used; part > largest + 1; --part) {
            parts[part] = parts[part - 1];
        }
        parts[largest].count = cut;
        parts[largest + 1] = (Run){whole.first + cut, whole.count - cut};
        largest = largest_part(parts);
    }
    if (parts[largest].count > room) {
        for (uint part = 0; part < CLBUF_BVH_WIDTH; ++part) {
            const uint begin = run.count * part / CLBUF_BVH_WIDTH;
            parts[part] = (Run){run.first + begin, run.count * (part + 1) / CLBUF_BVH_WIDTH - begin};
        }
    }
}

/// Turns each node of a level from a run into links, and leaves its children's runs for the next level.
/// `room` is the most triangles that the levels below can hold: that bounds the depth, whatever the mesh.
kernel void split_level(global const uint* codes, uint rows, uint triangle_count, uint level, uint room,
                        global uint* links, global Report* report) {
    const Keys keys = {codes, rows, triangle_count};
    global uint* level_sizes = report->level_sizes;
    uint level_first = 0;
    uint level_size = 1;
    for (uint above = 1; above <= level; ++above) {
        level_first += level_size;
        level_size = level_sizes[above];
    }
    FOR_SHARE(item, level_size) {
        global uint* node = links + (size_t)(level_first + item) * CLBUF_BVH_WIDTH;
        Run parts[CLBUF_BVH_WIDTH];
        cut_run(keys, level == 0 ? (Run){0, triangle_count} : (Run){node[0], node[1]}, room, parts, report);

        uint inner = 0;
        for (uint part = 0; part < CLBUF_BVH_WIDTH; ++part) {
            inner += parts[part].count > BVH_LEAF_SIZE;
        }
        uint child = level_first + level_size + (inner > 0 ? atomic_add(level_sizes + level + 1, inner) : 0);
        for (uint part = 0; part < CLBUF_BVH_WIDTH; ++part) {
            const Run run = parts[part];
            if (run.count > BVH_LEAF_SIZE) {
                vstore2((uint2)(run.first, run.count), 0, links + (size_t)child * CLBUF_BVH_WIDTH);
                node[part] = child++;
            } else {
                node[part] = run.count > 0 ? bvh_leaf_link(run.first, run.count) : BVH_NO_LINK;
            }
        }
    }
}
