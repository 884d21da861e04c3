// Turns a cloud's normals to one side. Points grow into regions along the surest links first, as in Boruvka's spanning
// tree, but all the links between two regions vote on how they join. Each step is the same in any order of work.
#include "../bvh/layout.cl"
#include "cloud_links.cl"
#include "triangle.cl"
#include "union_find.cl"

// A weighed link holds, from the top down: how sure it is, from 0 to 15; whether the two normals face opposite sides;
// and the other point. An offer is a link to another region, which it names by its root.
#define SURETY_SHIFT 28
#define OPPOSITE_SHIFT 27

/// Near 1 if the normals face the same side, and near -1 if not. Leaving out their parts along the link keeps that true
/// around a crease, and gives no say to a link that runs through a thin wall.
INLINE float agreement(float3 a, float3 b, float3 way) {
    const float square = dot_product(way, way);
    return dot_product(a, b) - (square > 0 ? dot_product(a, way) * dot_product(b, way) / square : 0);
}

kernel void weigh_links(global const float* all_points, ulong points_offset, global const float* normals,
                        global const Patch* patches, global const uint* order, uint count, global uint* links) {
    global const float* points = all_points + points_offset;
    FOR_SHARE(position, count) {
        const uint index = order[position];
        const float3 point = load_point(points, index);
        const float3 normal = load_point(normals, index);
        for (uint link = position * LINKS; link < (position + 1) * LINKS; ++link) {
            const uint other = links[link];
            const float3 way = (load_point(points, other) - point) * (1 / larger(patches[other].radius, FLT_MIN));
            const float score =
                agreement(normal, load_point(normals, other), way) * patches[index].flatness * patches[other].flatness;
            // The root spreads out the many links that are nearly certain.
            const float surety = 16 - 16 * sqrt(larger(1 - fabs(score), 0x1p-10f));
            links[link] = dot_product(way, way) < STRANGER * STRANGER
                              ? (uint)surety << SURETY_SHIFT | (uint)(score < 0) << OPPOSITE_SHIFT | other
                              : 0;
        }
    }
}

/// Gives each region the best offer of the links that leave or reach it. A point whose links all stay within its region
/// `is_settled` for good.
kernel void make_offers(global const uint* order, uint count, global const uint* links, global const uint* labels,
                        global uchar* is_settled, global uint* offers, global uint* has_offers) {
    bool has_offered = false;
    FOR_SHARE(position, count) {
        if (is_settled[position]) {
            continue;
        }
        const uint region = labels[order[position]] >> 1;
        uint best = 0;
        for (uint link = position * LINKS; link < (position + 1) * LINKS; ++link) {
            const uint surety = links[link] >> SURETY_SHIFT << SURETY_SHIFT;
            const uint other = surety != 0 ? labels[links[link] & BVH_INDEX_BITS] >> 1 : region;
            if (other != region) {
                best = max(best, surety | other);
                raise_to(offers + other, surety | region);
            }
        }
        raise_to(offers + region, best);
        is_settled[position] = best == 0;
        has_offered |= best != 0;
    }
    raise_to(has_offers, has_offered);
}

/// Sums, for each region, the say of the links between it and the one that it has chosen: above zero if they agree.
kernel void count_votes(global const uint* order, uint count, global const uint* links, global const uint* labels,
                        global const uchar* is_settled, global const uint* offers, global uint* votes) {
    FOR_SHARE(position, count) {
        if (is_settled[position]) {
            continue;
        }
        const uint label = labels[order[position]];
        const uint chosen = offers[label >> 1] & BVH_INDEX_BITS;
        int sum = 0;
        for (uint link = position * LINKS; link < (position + 1) * LINKS; ++link) {
            const int surety = links[link] >> SURETY_SHIFT;
            const uint other = surety != 0 ? labels[links[link] & BVH_INDEX_BITS] : label;
            const int vote = (label ^ other ^ links[link] >> OPPOSITE_SHIFT) & 1 ? -surety : surety;
            sum += other >> 1 == chosen ? vote : 0;
            if (other >> 1 != label >> 1 && (offers[other >> 1] & BVH_INDEX_BITS) == label >> 1) {
                atomic_add(votes + (other >> 1), vote);
            }
        }
        add_to(votes + (label >> 1), sum);
    }
}

/// The choices form no cycle, but for two regions that choose each other, and those have counted the same votes.
kernel void join_regions(uint point_count, global uint* offers, global uint* votes, global uint* parents) {
    FOR_SHARE(region, point_count) {
        if (offers[region] != 0) {
            unite(parents, region, offers[region] & BVH_INDEX_BITS, as_int(votes[region]) < 0);
            offers[region] = 0;
            votes[region] = 0;
        }
    }
}

kernel void label_points(uint point_count, global uint* parents, global uint* labels) {
    FOR_SHARE(index, point_count) {
        labels[index] = find_root(parents, index);
    }
}

kernel void list_regions(global const uint* order, uint count, global const uint* labels, global uint* regions) {
    FOR_SHARE(position, count) {
        regions[position] = labels[order[position]] >> 1;
    }
}

/// Each point's area; that times its offset from its region's root; times its normal; and times the two's dot product.
kernel void find_moments(global const float* all_points, ulong points_offset, global const float* normals,
                         global const Patch* patches, global const uint* labels, global const uint* members, uint count,
                         global float* moments) {
    global const float* points = all_points + points_offset;
    FOR_SHARE(position, count) {
        const uint index = members[position];
        const uint root = labels[index] >> 1;
        const float per_unit = 1 / larger(patches[root].radius, FLT_MIN);
        const float3 offset = (load_point(points, index) - load_point(points, root)) * per_unit;
        const float3 normal = load_point(normals, index) * (labels[index] & 1 ? -1 : 1);
        // Noise off the surface has a wide patch, but stands for no area.
        const float width = patches[index].radius * per_unit * patches[index].flatness;
        vstore8(width * width * (float8)(1, offset, normal, dot_product(offset, normal)), position, moments);
    }
}

/// A region whose mean normal is longer than this is too flat to have an outside.
#define FLAT 0.95f

/// A curved region faces away from its centroid on the whole, which for a closed one is outwards. A flat one faces
/// along the nearest axis, so that a terrain faces up.
INLINE bool faces_inwards(float8 sums) {
    const float3 mean = sums.s456 / sums.s0;
    const float most = bvh_largest_magnitude(mean);
    return dot_product(mean, mean) > FLAT * FLAT ? (mean.x == -most) | (mean.y == -most) | (mean.z == -most)
                                                 : sums.s7 < dot_product(mean, sums.s123);
}

/// `roots` are in rising order, and each has its sums of the moments.
kernel void turn_normals(global const uint* order, uint count, global const uint* labels, global const uint* roots,
                         uint root_count, global const float* sums, global float* normals) {
    FOR_SHARE(position, count) {
        const uint index = order[position];
        const bool is_inverted = faces_inwards(vload8(count_below(roots, root_count, labels[index] >> 1), sums));
        if (is_inverted != (labels[index] & 1)) {
            vstore3(0 - load_point(normals, index), index, normals);
        }
    }
}
