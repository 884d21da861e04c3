// A cloud's normals, each that of the plane through a point's nearest neighbours.
#include "cloud_links.cl"
#include "neighbourhood.cl"

/// Looks farther for a broad neighbourhood, as when a scanner's lines lie far apart. `links` may be null.
INLINE bool widen(Neighbourhood* around, global const float* tree, global const float* points, uint index,
                  global uint* links) {
    const float3 point = load_point(points, index);
    for (uint doublings = 1; doublings <= MOST_DOUBLINGS && around->radius > 0; ++doublings) {
        Neighbourhood wider = {.radius = around->radius * (1u << doublings)};
        BvhBall ball;
        bvh_start_ball(&ball, tree, point, wider.radius);
        for (BvhNearPoint other; bvh_next_in_ball(&ball, tree, &other);) {
            if (wider.count == MOST_NEIGHBOURS) {
                return false;
            }
            // Each point has the same chance of ending up among the links.
            const uint slot =
                wider.count < LINKS ? wider.count : slot_of(scrambled(index ^ scrambled(other.index)), wider.count + 1);
            if (links && slot < LINKS) {
                links[slot] = other.index;
            }
            add_neighbour(&wider, load_point(points, other.index) - point);
        }
        if (is_broad(&wider)) {
            *around = wider;
            return true;
        }
    }
    return false;
}

/// Takes the `count` finite points in the tree's `order`. `all_links`, in that order, and `patches` may both be null.
kernel void fit_planes(global const float* tree, global const float* all_points, ulong points_offset,
                       global const uint* order, uint count, uint k, global float* normals, global uint* all_links,
                       global Patch* patches) {
    global const float* points = all_points + points_offset;
    FOR_SHARE(position, count) {
        const uint index = order[position];
        BvhNearPoint nearest[BVH_MAX_NEAREST];
        Neighbourhood around = find_neighbourhood(tree, points, index, k, nearest);
        global uint* links = all_links ? all_links + (size_t)position * LINKS : 0;
        for (uint link = 0; links && link < LINKS; ++link) {
            links[link] = nearest[(link + 1) * (around.count - 1) / LINKS].index;
        }

        const bool is_surface = is_broad(&around) || widen(&around, tree, points, index, links);
        const float3 direction = thinnest_direction(scatter_of(&around), 6);
        const float3 normal = is_zero(direction) ? direction : unit_of(direction);
        vstore3(normal, index, normals);
        if (patches) {
            patches[index] = (Patch){around.radius, is_surface ? flatness_of(scatter_of(&around), normal) : 0};
        }
    }
}
