// Thins a cloud whose points repeat, exactly or nearly, to one for each site.
#include "cloud_links.cl"
#include "neighbourhood.cl"

/// The host's Crowding: what the nearest points of one point look like.
typedef struct {
    /// The distance to the farthest.
    float radius;
    /// How many of the others lie at the very same place.
    uint copies;
    /// 1 if they spread over a patch of a surface, and 0 if they form a blob, a row or a few clumps.
    uint is_patch;
    /// 1 if they are evenly spread along one of a scanner's lines.
    uint is_on_line;
} Crowding;

/// Whether a row of points goes on until another comes in sight. Frames that jitter along the line of sight form a row
/// too, but that ends.
INLINE bool reaches_next_line(global const float* tree, global const float* points, float3 point, Neighbourhood row) {
    for (uint doublings = 1; doublings <= MOST_DOUBLINGS; ++doublings) {
        Neighbourhood wider = {.radius = 2 * row.radius};
        BvhBall ball;
        bvh_start_ball(&ball, tree, point, wider.radius);
        for (BvhNearPoint other; wider.count < MOST_NEIGHBOURS && bvh_next_in_ball(&ball, tree, &other);) {
            add_neighbour(&wider, load_point(points, other.index) - point);
        }
        if (2 * wider.count < 3 * row.count) {
            return false;
        }
        if (is_broad(&wider)) {
            return true;
        }
        row = wider;
    }
    return false;
}

/// Looks at one point, drawn by chance, of each run of `step` in the tree's `order`.
kernel void judge_crowding(global const float* tree, global const float* all_points, ulong points_offset,
                           global const uint* order, uint step, uint count, global Crowding* crowdings) {
    global const float* points = all_points + points_offset;
    FOR_SHARE(i, count) {
        BvhNearPoint nearest[BVH_MAX_NEAREST];
        const uint index = order[i * step + slot_of(scrambled(i), step)];
        const Neighbourhood around = find_neighbourhood(tree, points, index, BVH_MAX_NEAREST, nearest);
        uint copies = 0;
        for (uint rank = 1; rank < BVH_MAX_NEAREST; ++rank) {
            copies += nearest[rank].distance == 0;
        }
        // Of points that are strewn over a surface at random, one in twenty fails each of these by chance.
        const bool is_spread = 16 * nearest[1].distance > around.radius && 4 * nearest[3].distance > around.radius;
        const Scatter scatter = scatter_of(&around);
        const bool is_patch =
            is_spread && is_broad(&around) && flatness_of(scatter, unit_of(thinnest_direction(scatter, 6))) > 0.75f;
        const bool is_on_line =
            is_spread && !is_broad(&around) && reaches_next_line(tree, points, load_point(points, index), around);
        crowdings[i] = (Crowding){around.radius, copies, is_patch, is_on_line};
    }
}

/// Copies to `kept` each point that outranks all others within `gap`. Ranks are by chance: if they rose along a row,
/// only its end would be left.
kernel void keep_sites(global const float* tree, global const float* all_points, ulong points_offset,
                       global const uint* order, uint count, float gap, global float* kept) {
    FOR_SHARE(position, count) {
        const uint index = order[position];
        const float3 point = load_point(all_points + points_offset, index);
        BvhBall ball;
        bvh_start_ball(&ball, tree, point, gap);
        bool is_site = true;
        for (BvhNearPoint other; is_site && bvh_next_in_ball(&ball, tree, &other);) {
            is_site = scrambled(other.index) <= scrambled(index);
        }
        if (is_site) {
            vstore3(point, index, kept);
        }
    }
}

/// Takes the normal from each site that lies far from all others. It may stand for very many points, as when a scanner
/// puts its blank pixels at the origin.
kernel void clear_strangers(global const float* sites, global const float* all_points, ulong points_offset,
                            global const uint* order, uint count, global float* normals) {
    FOR_SHARE(position, count) {
        BvhNearPoint nearest[BVH_MAX_NEAREST];
        const Neighbourhood own =
            find_neighbourhood(sites, all_points + points_offset, order[position], BVH_MAX_NEAREST, nearest);
        const BvhNearPoint next = nearest[1];
        if (own.count > 1 && 2 * next.distance > own.radius &&
            next.distance >
                STRANGER * find_neighbourhood(sites, all_points + points_offset, next.index, BVH_MAX_NEAREST, nearest)
                               .radius) {
            vstore3((float3)0, order[position], normals);
        }
    }
}

/// Gives each point in `order` the normal of the nearest of the `sites`, which is a tree.
kernel void share_normals(global const float* sites, global const float* all_points, ulong points_offset,
                          global const uint* order, uint count, global const float* site_normals,
                          global float* normals) {
    FOR_SHARE(position, count) {
        const uint index = order[position];
        const uint site = bvh_closest_point(sites, load_point(all_points + points_offset, index), INFINITY).triangle;
        vstore3(load_point(site_normals, site == BVH_MISS ? index : site), index, normals);
    }
}
