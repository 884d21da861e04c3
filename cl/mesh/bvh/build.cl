// Measuring a mesh, keying its triangles, and filling a tree of a given shape with their boxes.
#include "keys.cl"
#include "share.cl"
#include "split.cl"

/// Reports the bounds, and the complement of the first triangle that has a bad index or coordinate.
kernel void bound_triangles(global const float* vertices, ulong vertices_offset, ulong vertex_count,
                            global const uint* triangles, ulong triangles_offset, uint count, global uint* report) {
    local uint group_bounds[6];
    Box box = empty_box();
    FOR_SHARE(triangle, count) {
        const uint3 indices = vload3(triangle, triangles + triangles_offset);
        bool sound = max(max(indices.x, indices.y), indices.z) < vertex_count;
        if (sound) {
            const Corners corners = corners_at(vertices + vertices_offset, indices);
            // Zero times anything finite is zero.
            const float3 zeros = corners.a * 0 + corners.b * 0 + corners.c * 0;
            sound = zeros.x + zeros.y + zeros.z == 0;
            box = joined(box, box_of(corners));
        }
        if (!sound) {
            atomic_max(report + BVH_REPORT_FAULT, ~triangle);
            break;
        }
    }
    merge_bounds(report, group_bounds, box);
}

kernel void encode_triangles(global const float* vertices, ulong vertices_offset, global const uint* triangles,
                             ulong triangles_offset, uint count, global const uint* report, global uint* keys,
                             global uint* order) {
    const Cube cube = cube_around(load_bounds(report));
    FOR_SHARE(triangle, count) {
        keys[triangle] =
            morton_code(centre_of(vertices + vertices_offset, triangles + triangles_offset, triangle), cube);
        order[triangle] = triangle;
    }
}

kernel void place_links(global const uint* links, uint node_count, global float* tree) {
    FOR_SHARE(slot, node_count * BVH_WIDTH) {
        tree[bvh_node_word(slot / BVH_WIDTH) + BVH_LINK_ROW * BVH_WIDTH + slot % BVH_WIDTH] = as_float(links[slot]);
    }
    if (get_global_id(0) == 0) {
        tree[BVH_FIRST_LEAF_WORD] = as_float((uint)bvh_node_word(node_count));
    }
}

BVH_INLINE Box fill_leaf(global const float* vertices, global const uint* triangles, global const uint* order,
                         float scale, global float* tree, uint link) {
    global float* leaf = tree + bvh_leaf_word(tree, link);
    const uint count = bvh_leaf_count(link);
    Box box = empty_box();
    for (uint at = 0; at < count; ++at) {
        const uint triangle = order[bvh_leaf_first(link) + at];
        const Corners given = corners_at(vertices, vload3(triangle, triangles));
        const Corners corners = {given.a * scale, given.b * scale, given.c * scale};
        bvh_store_triangle(leaf, count, at, corners.a, corners.b, corners.c, triangle);
        box = joined(box, box_of(corners));
    }
    const float slack = BVH_SLACK * fmax(bvh_largest_magnitude(box.low), bvh_largest_magnitude(box.high));
    return (Box){box.low - slack, box.high + slack};
}

BVH_INLINE float least_child(BvhChildFloat row) {
#if BVH_WIDTH == 16
    const float8 eight = BVH_MIN(row.lo, row.hi);
    const float4 four = BVH_MIN(eight.lo, eight.hi);
#else
    const float4 four = row;
#endif
    const float2 two = BVH_MIN(four.lo, four.hi);
    return BVH_MIN(two.x, two.y);
}

BVH_INLINE Box box_of_children(global const float* node) {
    return (Box){
        (float3)(least_child(bvh_row(node, 0)), least_child(bvh_row(node, 2)), least_child(bvh_row(node, 4))),
        -(float3)(least_child(-bvh_row(node, 1)), least_child(-bvh_row(node, 3)), least_child(-bvh_row(node, 5)))};
}

/// Writes the boxes in a level's nodes, and the triangles of its leaves. The level below must be done.
kernel void fit_level(global const float* vertices, ulong vertices_offset, global const uint* triangles,
                      ulong triangles_offset, global const uint* order, global const uint* report, uint first_node,
                      uint node_count, global float* tree) {
    const float scale = scale_for(load_bounds(report));
    FOR_SHARE(slot, node_count * BVH_WIDTH) {
        global float* column = tree + bvh_node_word(first_node + slot / BVH_WIDTH) + slot % BVH_WIDTH;
        const uint link = as_uint(column[BVH_LINK_ROW * BVH_WIDTH]);
        Box box = empty_box();
        if (link < BVH_LEAF) {
            box = box_of_children(tree + bvh_node_word(link));
        } else if (link != BVH_NO_LINK) {
            box = fill_leaf(vertices + vertices_offset, triangles + triangles_offset, order, scale, tree, link);
        }
        const float sides[] = {box.low.x, box.high.x, box.low.y, box.high.y, box.low.z, box.high.z};
#pragma unroll
        for (uint row = 0; row < 6; ++row) {
            column[row * BVH_WIDTH] = sides[row];
        }
    }
    if (first_node == BVH_ROOT && get_global_id(0) == 0) {
        tree[BVH_SCALE] = scale;
    }
}
