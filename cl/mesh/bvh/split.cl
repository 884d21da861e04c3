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

/// Up to this many triangles, a tree is cut for the fewest visits. Above, it is cut for the least memory.
#define SMALL_MESH 32768

/// Of the parts with more than `enough` triangles, the one that ranks highest is cut next. The others rank zero.
/// In a small mesh that is the one with the largest cell, which keeps a CAD part's large faces near the root.
BVH_INLINE uint rank_of_part(Keys keys, Run part, uint enough) {
    if (part.count <= enough) {
        return 0;
    }
    const uint cell_bits =
        keys.count <= SMALL_MESH ? 32 - clz(keys.codes[part.first] ^ keys.codes[part.first + part.count - 1]) : 0;
    return cell_bits * SMALL_MESH + part.count;
}

BVH_INLINE uint highest_ranked(const uint* ranks) {
    uint highest = 0;
    uint most = ranks[0];
#pragma unroll
    for (uint part = 1; part < CLBUF_BVH_WIDTH; ++part) {
        highest = ranks[part] > most ? part : highest;
        most = max(most, ranks[part]);
    }
    return highest;
}

/// Cuts a node's run into CLBUF_BVH_WIDTH parts, some perhaps empty, and none longer than `room`.
BVH_INLINE void cut_run(Keys keys, Run run, uint room, Run* parts, global Report* report) {
    // Stopping at twigs, the runs that one node of leaves can hold, keeps the many lowest nodes well filled.
    const bool stops_at_twigs = keys.count > SMALL_MESH && run.count > BVH_TWIG_SIZE;
    const uint enough = min(room, stops_at_twigs ? (uint)BVH_TWIG_SIZE : (uint)BVH_LEAF_SIZE);
    uint ranks[CLBUF_BVH_WIDTH] = {run.count > enough};
    for (uint part = 0; part < CLBUF_BVH_WIDTH; ++part) {
        parts[part] = (Run){run.first, part == 0 ? run.count : 0};
    }
    for (uint used = 1, next = 0; used < CLBUF_BVH_WIDTH && ranks[next] > 0; ++used, next = highest_ranked(ranks)) {
        const Run whole = parts[next];
        const uint cut = find_cut(keys, whole, report);
        // Parts stay in order, so that later passes stream through memory.
        for (uint part = used; part > next + 1; --part) {
            parts[part] = parts[part - 1];
            ranks[part] = ranks[part - 1];
        }
        parts[next].count = cut;
        parts[next + 1] = (Run){whole.first + cut, whole.count - cut};
        ranks[next] = rank_of_part(keys, parts[next], enough);
        ranks[next + 1] = rank_of_part(keys, parts[next + 1], enough);
    }
    bool fits = true;
    for (uint part = 0; part < CLBUF_BVH_WIDTH; ++part) {
        fits &= parts[part].count <= room;
    }
    if (!fits) {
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
