// Fills a tree of a given shape with its triangles or points, and with the bounds around them.
#include "cloud_bounds.cl"
#include "cloud_leaf.cl"
#include "corners.cl"
#include "oriented_bounds.cl"

typedef struct {
    Mesh mesh;
    global const uint* order;
    uint count;
} SortedMesh;

/// Copies the triangle at a sorted position into its leaf.
BVH_INLINE Corners place_triangle(SortedMesh sorted, BvhHeader header, global float* leaf, uint link, uint at) {
    const uint position = bvh_leaf_first(link) + at;
    if (!BVH_OF_POINTS) {
        fetch_ahead(sorted.mesh.triangles + 3 * (size_t)sorted.order[min(position + 2 * LOOK_AHEAD, sorted.count - 1)]);
    }
    fetch_corners_ahead(sorted.mesh, sorted.order[min(position + LOOK_AHEAD, sorted.count - 1)]);
    const uint triangle = sorted.order[position];
    const Corners given = corners_of(sorted.mesh, triangle);
    const Corners scaled = {given.a * header.scale, given.b * header.scale, given.c * header.scale};
    if (BVH_OF_POINTS) {
        bvh_store_point(leaf, bvh_leaf_count(link), at, scaled.a, triangle);
    } else {
        bvh_store_triangle(leaf, bvh_leaf_count(link), at, scaled.a, scaled.b, scaled.c, triangle);
    }
    return scaled;
}

#if BVH_LANES == 1

/// A GPU's first step. There a triangle's words do not depend on its leaf, so each can have a work-item.
kernel void place_triangles(global const float* vertices, ulong vertices_offset, global const uint* triangles,
                            ulong triangles_offset, global const uint* order, uint count, global float* tree) {
    const SortedMesh sorted = {{vertices + vertices_offset, triangles + triangles_offset}, order, count};
    FOR_SHARE(position, count) {
        const uint link = bvh_leaf_link(position, 1);
        place_triangle(sorted, *bvh_header(tree), tree + bvh_leaf_word(tree, link), link, 0);
    }
}

/// A short leaf repeats its last triangle.
BVH_INLINE void gather_leaf(SortedMesh sorted, BvhHeader header, global float* leaf, uint link, BvhTriangles* parts) {
    const uint count = bvh_leaf_count(link);
    FOR_EACH_PART(at) {
        if (BVH_OF_POINTS) {
            parts[at] =
                (BvhTriangles){.a = bvh_load_points(leaf, count, min(at, count - 1)).position, .present = at < count};
        } else {
            parts[at] = bvh_load_triangles(leaf, count, min(at, count - 1), BVH_XYZ);
        }
    }
}

#else

BVH_INLINE void set_lane(BvhVector* vector, uint lane, float3 value) {
    ((float*)&vector->x)[lane] = value.x;
    ((float*)&vector->y)[lane] = value.y;
    ((float*)&vector->z)[lane] = value.z;
}

BVH_INLINE void gather_leaf(SortedMesh sorted, BvhHeader header, global float* leaf, uint link, BvhTriangles* parts) {
    const uint count = bvh_leaf_count(link);
    *parts = (BvhTriangles){.present = BVH_LANE_INDEX < (int)count};
    for (uint at = 0; at < count; ++at) {
        const Corners corners = place_triangle(sorted, header, leaf, link, at);
        set_lane(&parts->a, at, corners.a);
        if (!BVH_OF_POINTS) {
            set_lane(&parts->b, at, corners.b);
            set_lane(&parts->c, at, corners.c);
        }
    }
}

#endif

/// A bit for each triangle that has a corner 16 times as far out as the core reaches, or as another corner is.
BVH_INLINE uint far_corner_bits(BvhTriangles triangles, float core_reach) {
    const BvhVector norms = corner_norms(triangles);
    const BvhFloat least = BVH_MIN(BVH_MIN(norms.x, norms.y), BVH_MIN(norms.z, (BvhFloat)core_reach));
    return bvh_bits(triangles.present & (bvh_max_norm(norms) > 16 * least));
}

BVH_INLINE void mark_far_corners(BvhHeader header, global float* leaf, uint link, const BvhTriangles* parts) {
    const float core_reach = largest_coordinate((Box){vload3(0, header.low), vload3(0, header.high)});
    uint far = 0;
    FOR_EACH_PART(part) {
        far |= far_corner_bits(parts[part], core_reach) << part * BVH_LANES;
    }
    far &= (1u << bvh_leaf_count(link)) - 1;
    while (far != 0) {
        bvh_mark_far_corner(leaf, bvh_leaf_count(link), bvh_take_bit(&far));
    }
}

BVH_INLINE Bounds fit_child(SortedMesh sorted, BvhHeader header, global float* tree, uint link) {
    global const float* node = link < BVH_LEAF ? tree + bvh_node_word(link) : 0;
    BvhTriangles parts[LEAF_PARTS];
    Bounds aligned;
    bool has_slivers;
    if (node) {
        aligned = bounds_of_node(node);
        has_slivers = bvh_has_oriented(node);
    } else {
        global float* leaf = tree + bvh_leaf_word(tree, link);
        gather_leaf(sorted, header, leaf, link, parts);
        if (BVH_OF_POINTS) {
            return bounds_of_points(parts, bvh_leaf_count(link));
        }
        mark_far_corners(header, leaf, link, parts);
        aligned = bounds_of_leaf(parts, &has_slivers);
    }
    return has_slivers ? oriented_if_better(aligned, node, parts) : aligned;
}

/// Writes a level's nodes and, on a CPU, the triangles of its leaves. The header and the level below must be done.
/// `links` is null for a tree that has its links already.
kernel void fit_level(global const float* vertices, ulong vertices_offset, global const uint* triangles,
                      ulong triangles_offset, global const uint* order, uint triangle_count, global const uint* links,
                      uint first_node, uint node_count, global float* tree) {
    const SortedMesh sorted = {{vertices + vertices_offset, triangles + triangles_offset}, order, triangle_count};
    const BvhHeader header = *bvh_header(tree);
    FOR_SHARE(slot, node_count * CLBUF_BVH_WIDTH) {
        global float* column = tree + bvh_node_word(first_node + slot / CLBUF_BVH_WIDTH) + slot % CLBUF_BVH_WIDTH;
        const uint link =
            links ? links[first_node * CLBUF_BVH_WIDTH + slot] : as_uint(column[BVH_LINK_ROW * CLBUF_BVH_WIDTH]);
        const Bounds bounds =
            link == BVH_NO_LINK ? (Bounds){empty_box(), {(float3)0, 0, 0}} : fit_child(sorted, header, tree, link);
        const Box box = bounds.box;
        const Slab slab = bounds.slab;
        const float words[BVH_ROWS] = {box.low.x,     box.high.x,    box.low.y,      box.high.y,
                                       box.low.z,     box.high.z,    as_float(link), slab.normal.x,
                                       slab.normal.y, slab.normal.z, slab.low,       slab.high};
#pragma unroll
        for (uint row = 0; row < BVH_ROWS; ++row) {
            column[row * CLBUF_BVH_WIDTH] = words[row];
        }
    }
}
