// A tree is one array of words: a header, the nodes level by level from the root, then the triangles or the points,
// leaf by leaf.
// Its coordinates are the mesh's times a power of two, which is exact. That brings the core, which is the mesh without
// its strays, to about 2^30, where squares neither overflow nor underflow. A stray's may be as large as 2^101.
#ifndef CLBUF_BVH_LAYOUT_CL
#define CLBUF_BVH_LAYOUT_CL

#include "lanes.cl"

/// The device's bvh::Header.
typedef struct {
    /// The tree's units for each of the mesh's.
    float scale;
    uint first_leaf_word;
    /// The core's box.
    float low[3], high[3];
    /// 1 for a tree of points, and 0 for one of triangles.
    uint holds_points;
} BvhHeader;

// A node has rows with a word for each child. The first six are a box: low x, high x, ... high z.
// After the links comes a slab: a unit normal, and the low and high offsets along it. Where a surface is flat, the slab
// cuts away most of the box, which spares distant points and grazing rays most leaves.
#define BVH_LINK_ROW 6
#define BVH_NORMAL_ROW 7
#define BVH_SLAB_ROW 10
#define BVH_ROWS 12

// A child that holds slivers may have an oriented box instead. Its six sides are then in a frame of its own, and the
// slab's rows hold a quaternion that rotates into that frame, and a taper. At a given x, the low and high y lie taper
// times x farther out, which fits the wedges of a fan. The quaternion's w exceeds the taper, which tells the two apart.
#define BVH_ROTATION_ROW 7
#define BVH_TAPER_ROW 11

// A link is a node's index, or a leaf: this flag, the position of its first triangle, and its count less one.
#define BVH_LEAF 0x80000000u
#define BVH_ROOT 0u
#define BVH_NO_LINK 0xffffffffu

/// A point takes its x, y and z, and its index.
#define BVH_POINT_WORDS 4

#define BVH_XYZ ((uint3)(0, 1, 2))

// A triangle's index is stored with this bit, so that a spare lane that reads it as a float meets no slow denormal.
#define BVH_INDEX_MARK 0x40000000u
// And with this one if it has a corner far beyond the core, or far beyond another of its corners.
#define BVH_FAR_CORNER 0x20000000u
#define BVH_INDEX_BITS 0x07ffffffu

// Boxes and ray origins are widened by this much of their coordinates, which exceeds all rounding in a ray's tests.
#define BVH_SLACK 0x1p-20f

BVH_INLINE global const BvhHeader* bvh_header(global const float* tree) {
    return (global const BvhHeader*)tree;
}

/// The library builds its own kernels once for each kind of tree. Any other kernel asks the tree.
BVH_INLINE bool bvh_holds_points(global const float* tree) {
#ifdef BVH_OF_POINTS
    return BVH_OF_POINTS;
#else
    return bvh_header(tree)->holds_points;
#endif
}

BVH_INLINE uint bvh_leaf_link(uint first, uint count) {
    return BVH_LEAF | first << 4 | (count - 1);
}

BVH_INLINE bool bvh_is_leaf(uint link) {
    return link >= BVH_LEAF && link != BVH_NO_LINK;
}

BVH_INLINE uint bvh_leaf_first(uint link) {
    return (link & ~BVH_LEAF) >> 4;
}

BVH_INLINE uint bvh_leaf_count(uint link) {
    return (link & 15) + 1;
}

BVH_INLINE size_t bvh_node_word(uint link) {
    return CLBUF_BVH_HEADER_WORDS + (size_t)link * (BVH_ROWS * CLBUF_BVH_WIDTH);
}

BVH_INLINE size_t bvh_leaf_word(global const float* tree, uint link) {
    const uint words_each = bvh_holds_points(tree) ? BVH_POINT_WORDS : CLBUF_BVH_TRIANGLE_WORDS;
    return bvh_header(tree)->first_leaf_word + (size_t)bvh_leaf_first(link) * words_each;
}

BVH_INLINE BvhChildFloat bvh_row(global const float* node, uint row) {
    return ((global const BvhChildFloat*)node)[row];
}

/// Three rows from `row` on, in the order of `axes`.
BVH_INLINE BvhChildVector bvh_rows(global const float* node, uint row, uint3 axes) {
    return (BvhChildVector){bvh_row(node, row + axes.x), bvh_row(node, row + axes.y), bvh_row(node, row + axes.z)};
}

/// BVH_LANES triangles of a leaf.
typedef struct {
    BvhVector a, b, c;
    /// The bits of each triangle's marked index.
    BvhFloat index;
    /// False in the lanes beyond the leaf's end.
    BvhInt present;
} BvhTriangles;

#if BVH_LANES == 16

// A leaf is ten rows of `count` words: the x of corners A, B and C, their y, their z, and the indices.
BVH_INLINE void bvh_store_triangle(global float* leaf, uint count, uint at, float3 a, float3 b, float3 c, uint index) {
    const float words[] = {a.x, b.x, c.x, a.y, b.y, c.y, a.z, b.z, c.z, as_float(index | BVH_INDEX_MARK)};
#pragma unroll
    for (uint row = 0; row < 10; ++row) {
        leaf[row * count + at] = words[row];
    }
}

/// `axes` names the coordinates to load as x, y and z.
BVH_INLINE BvhTriangles bvh_load_triangles(global const float* leaf, uint count, uint at, uint3 axes) {
    global const float* x = leaf + 3 * axes.x * count;
    global const float* y = leaf + 3 * axes.y * count;
    global const float* z = leaf + 3 * axes.z * count;
    return (BvhTriangles){{vload16(0, x), vload16(0, y), vload16(0, z)},
                          {vload16(0, x + count), vload16(0, y + count), vload16(0, z + count)},
                          {vload16(0, x + 2 * count), vload16(0, y + 2 * count), vload16(0, z + 2 * count)},
                          vload16(0, leaf + 9 * count),
                          BVH_LANE_INDEX < (int)count};
}

BVH_INLINE uint bvh_index_word(uint count, uint at) {
    return 9 * count + at;
}

BVH_INLINE void bvh_mark_far_corner(global float* leaf, uint count, uint at) {
    leaf[9 * count + at] = as_float(as_uint(leaf[9 * count + at]) | BVH_FAR_CORNER);
}

#else

// A triangle is a float4 for each axis: that coordinate of corners A, B and C, and the index.
BVH_INLINE void bvh_store_triangle(global float* leaf, uint count, uint at, float3 a, float3 b, float3 c, uint index) {
    global float4* rows = (global float4*)leaf + 3 * at;
    const float marked = as_float(index | BVH_INDEX_MARK);
    rows[0] = (float4)(a.x, b.x, c.x, marked);
    rows[1] = (float4)(a.y, b.y, c.y, marked);
    rows[2] = (float4)(a.z, b.z, c.z, marked);
}

BVH_INLINE BvhTriangles bvh_load_triangles(global const float* leaf, uint count, uint at, uint3 axes) {
    global const float4* rows = (global const float4*)leaf + 3 * at;
    const float4 x = rows[axes.x];
    const float4 y = rows[axes.y];
    const float4 z = rows[axes.z];
    return (BvhTriangles){{x.s0, y.s0, z.s0}, {x.s1, y.s1, z.s1}, {x.s2, y.s2, z.s2}, x.s3, 1};
}

BVH_INLINE uint bvh_index_word(uint count, uint at) {
    return CLBUF_BVH_TRIANGLE_WORDS * at + 3;
}

BVH_INLINE void bvh_mark_far_corner(global float* leaf, uint count, uint at) {
    global float* index = leaf + bvh_index_word(count, at);
    index[0] = index[4] = index[8] = as_float(as_uint(*index) | BVH_FAR_CORNER);
}

#endif

BVH_INLINE bool bvh_has_far_corner(BvhTriangles triangles) {
    return bvh_bits(triangles.present & (triangles.index >= as_float(BVH_INDEX_MARK | BVH_FAR_CORNER))) != 0;
}

BVH_INLINE float bvh_largest_magnitude(float3 v) {
    const float3 size = fabs(v);
    const float of_two = BVH_MAX(size.x, size.y);
    return BVH_MAX(of_two, size.z);
}

BVH_INLINE bool bvh_is_finite(float3 v) {
    return (fabs(v.x) < INFINITY) & (fabs(v.y) < INFINITY) & (fabs(v.z) < INFINITY);
}

#endif
