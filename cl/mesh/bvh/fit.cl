// Fills a tree of a given shape with its triangles, and with the boxes and slabs around them.
#include "keys.cl"
#include "share.cl"

kernel void place_links(global const uint* links, uint node_count, global float* tree) {
    FOR_SHARE(slot, node_count * CLBUF_BVH_WIDTH) {
        tree[bvh_node_word(slot / CLBUF_BVH_WIDTH) + BVH_LINK_ROW * CLBUF_BVH_WIDTH + slot % CLBUF_BVH_WIDTH] =
            as_float(links[slot]);
    }
    if (get_global_id(0) == 0) {
        tree[BVH_FIRST_LEAF_WORD] = as_float((uint)bvh_node_word(node_count));
    }
}

/// A vector for each child of a node.
typedef struct {
    BvhChildFloat x, y, z;
} Vectors;

typedef struct {
    Box box;
    float3 normal;
    float low, high;
} Bounds;

BVH_INLINE float4 folded(BvhChildFloat values, bool adding) {
#if CLBUF_BVH_WIDTH == 16
    const float8 eight = adding ? values.lo + values.hi : BVH_MIN(values.lo, values.hi);
    return adding ? eight.lo + eight.hi : BVH_MIN(eight.lo, eight.hi);
#else
    return values;
#endif
}

BVH_INLINE float sum_of(BvhChildFloat values) {
    const float4 four = folded(values, true);
    return (four.x + four.z) + (four.y + four.w);
}

/// The least value in each of four rows.
BVH_INLINE float4 least_of(BvhChildFloat x, BvhChildFloat y, BvhChildFloat z, BvhChildFloat w) {
    const float8 xy = (float8)(folded(x, false), folded(y, false));
    const float8 zw = (float8)(folded(z, false), folded(w, false));
    const float8 pairs = BVH_MIN((float8)(xy.even, zw.even), (float8)(xy.odd, zw.odd));
    return BVH_MIN(pairs.even, pairs.odd);
}

BVH_INLINE BvhChildFloat along(Vectors vectors, float3 direction) {
    return vectors.x * direction.x + vectors.y * direction.y + vectors.z * direction.z;
}

/// The direction of the normals' sum, whichever way each one faces; a hair under unit length, or zero.
BVH_INLINE float3 mean_normal(Vectors normals) {
    const BvhChildFloat facing = along(normals, (float3)(normals.x.s0, normals.y.s0, normals.z.s0));
    const BvhChildFloat side = facing < 0 ? (BvhChildFloat)-1 : (BvhChildFloat)1;
    const float3 sum = (float3)(sum_of(side * normals.x), sum_of(side * normals.y), sum_of(side * normals.z));
    const float largest = bvh_largest_magnitude(sum);
    const float3 tamed = sum / largest;
    const float length = sqrt(tamed.x * tamed.x + tamed.y * tamed.y + tamed.z * tamed.z);
    return largest > 0x1p-120f ? tamed * ((1 - BVH_SLACK / 2) / length) : (float3)0;
}

/// Takes the least x, y, z and offset, and the least of their negatives. Widens them against rounding.
BVH_INLINE Bounds widened(float3 normal, float4 lows, float4 negated_highs) {
    const float reach_low = bvh_largest_magnitude(lows.xyz);
    const float reach_high = bvh_largest_magnitude(negated_highs.xyz);
    const float slack = BVH_SLACK * BVH_MAX(reach_low, reach_high);
    return (Bounds){{lows.xyz - slack, slack - negated_highs.xyz}, normal, lows.w - slack, slack - negated_highs.w};
}

/// The range of some values in each lane. The top is negated, so that both ends are minima.
typedef struct {
    BvhFloat low, negated_high;
} Span;

BVH_INLINE Span spanning(Span span, BvhInt present, BvhFloat a, BvhFloat b, BvhFloat c) {
    const BvhFloat low = BVH_MIN(BVH_MIN(a, b), BVH_MIN(c, span.low));
    const BvhFloat high = BVH_MAX(BVH_MAX(a, b), BVH_MAX(c, -span.negated_high));
    return (Span){present ? low : span.low, present ? -high : span.negated_high};
}

/// Adds the triangles' normals, each turned to agree with the sum so far.
BVH_INLINE BvhVector plus_normals(BvhVector sum, BvhTriangles triangles) {
    const BvhVector ab = bvh_minus(triangles.b, triangles.a);
    const BvhVector ac = bvh_minus(triangles.c, triangles.a);
    const BvhVector normal = {triangles.present ? ab.y * ac.z - ab.z * ac.y : (BvhFloat)0,
                              triangles.present ? ab.z * ac.x - ab.x * ac.z : (BvhFloat)0,
                              triangles.present ? ab.x * ac.y - ab.y * ac.x : (BvhFloat)0};
    return bvh_minus_times(sum, bvh_dot(sum, normal) < 0 ? (BvhFloat)1 : (BvhFloat)-1, normal);
}

#define LEAF_PARTS ((BVH_LEAF_SIZE + BVH_LANES - 1) / BVH_LANES)

BVH_INLINE Bounds bounds_of_leaf(const BvhTriangles* parts) {
    const Span nothing = {INFINITY, INFINITY};
    Span x = nothing, y = nothing, z = nothing, offset = nothing;
    BvhVector normals = {0, 0, 0};
#pragma unroll
    for (uint part = 0; part < LEAF_PARTS; ++part) {
        const BvhTriangles some = parts[part];
        x = spanning(x, some.present, some.a.x, some.b.x, some.c.x);
        y = spanning(y, some.present, some.a.y, some.b.y, some.c.y);
        z = spanning(z, some.present, some.a.z, some.b.z, some.c.z);
        normals = plus_normals(normals, some);
    }
    const float3 normal = mean_normal((Vectors){normals.x, normals.y, normals.z});
    const BvhVector up = {normal.x, normal.y, normal.z};
#pragma unroll
    for (uint part = 0; part < LEAF_PARTS; ++part) {
        const BvhTriangles some = parts[part];
        offset = spanning(offset, some.present, bvh_dot(some.a, up), bvh_dot(some.b, up), bvh_dot(some.c, up));
    }
    return widened(normal, least_of(x.low, y.low, z.low, offset.low),
                   least_of(x.negated_high, y.negated_high, z.negated_high, offset.negated_high));
}

/// The least that `factor` times a value can be, for values in the interval in `row` and the row after it.
BVH_INLINE BvhChildFloat least_product(BvhChildFloat factor, global const float* node, uint row) {
    return factor * (factor < 0 ? bvh_row(node, row + 1) : bvh_row(node, row));
}

/// A bound on each child's offsets along `direction`: the part along its own normal is held by its slab, and the rest
/// by its box.
BVH_INLINE BvhChildFloat least_offsets(global const float* node, Vectors normals, float3 direction) {
    const BvhChildFloat shared = along(normals, direction);
    const BvhChildFloat least = least_product(shared, node, BVH_SLAB_ROW) +
                                least_product(direction.x - shared * normals.x, node, 0) +
                                least_product(direction.y - shared * normals.y, node, 2) +
                                least_product(direction.z - shared * normals.z, node, 4);
    return bvh_row(node, 0) < INFINITY ? least : (BvhChildFloat)INFINITY;
}

BVH_INLINE Bounds bounds_of_children(global const float* node) {
    const Vectors normals = {bvh_row(node, BVH_NORMAL_ROW), bvh_row(node, BVH_NORMAL_ROW + 1),
                             bvh_row(node, BVH_NORMAL_ROW + 2)};
    const float3 normal = mean_normal(normals);
    return widened(
        normal, least_of(bvh_row(node, 0), bvh_row(node, 2), bvh_row(node, 4), least_offsets(node, normals, normal)),
        least_of(-bvh_row(node, 1), -bvh_row(node, 3), -bvh_row(node, 5), least_offsets(node, normals, -normal)));
}

typedef struct {
    global const float* vertices;
    global const uint* triangles;
    global const uint* order;
    uint count;
    float scale;
} SortedMesh;

/// Copies the triangle at a sorted position into its leaf.
BVH_INLINE Corners place_triangle(SortedMesh mesh, global float* tree, uint link, uint at) {
    const uint position = bvh_leaf_first(link) + at;
    fetch_ahead(mesh.triangles + 3 * (size_t)mesh.order[min(position + 2 * LOOK_AHEAD, mesh.count - 1)]);
    fetch_corners_ahead(mesh.vertices, mesh.triangles, mesh.order[min(position + LOOK_AHEAD, mesh.count - 1)]);
    const uint triangle = mesh.order[position];
    const Corners given = corners_at(mesh.vertices, vload3(triangle, mesh.triangles));
    const Corners scaled = {given.a * mesh.scale, given.b * mesh.scale, given.c * mesh.scale};
    bvh_store_triangle(tree + bvh_leaf_word(tree, link), bvh_leaf_count(link), at, scaled.a, scaled.b, scaled.c,
                       triangle);
    return scaled;
}

/// A GPU's first step. There a triangle's words do not depend on its leaf, so each can have a work-item.
kernel void place_triangles(global const float* vertices, ulong vertices_offset, global const uint* triangles,
                            ulong triangles_offset, global const uint* order, uint count, global const uint* report,
                            global float* tree) {
    const SortedMesh mesh = {vertices + vertices_offset, triangles + triangles_offset, order, count,
                             scale_for(load_bounds(report))};
    FOR_SHARE(position, count) {
        place_triangle(mesh, tree, bvh_leaf_link(position, 1), 0);
    }
}

BVH_INLINE void set_lane(BvhVector* vector, uint lane, float3 value) {
    ((float*)&vector->x)[lane] = value.x;
    ((float*)&vector->y)[lane] = value.y;
    ((float*)&vector->z)[lane] = value.z;
}

BVH_INLINE Bounds fit_leaf(SortedMesh mesh, global float* tree, uint link) {
    const uint count = bvh_leaf_count(link);
#if BVH_LANES == 1
    BvhTriangles parts[LEAF_PARTS];
#pragma unroll
    for (uint at = 0; at < LEAF_PARTS; ++at) {
        parts[at] = bvh_load_triangles(tree + bvh_leaf_word(tree, link), count, min(at, count - 1), (uint3)(0, 1, 2));
    }
#else
    BvhTriangles parts[] = {{.present = BVH_LANE_INDEX < (int)count}};
    for (uint at = 0; at < count; ++at) {
        const Corners corners = place_triangle(mesh, tree, link, at);
        set_lane(&parts->a, at, corners.a);
        set_lane(&parts->b, at, corners.b);
        set_lane(&parts->c, at, corners.c);
    }
#endif
    return bounds_of_leaf(parts);
}

/// Writes the bounds in a level's nodes and, on a CPU, the triangles of its leaves. The level below must be done.
kernel void fit_level(global const float* vertices, ulong vertices_offset, global const uint* triangles,
                      ulong triangles_offset, global const uint* order, uint triangle_count, global const uint* report,
                      uint first_node, uint node_count, global float* tree) {
    const SortedMesh mesh = {vertices + vertices_offset, triangles + triangles_offset, order, triangle_count,
                             scale_for(load_bounds(report))};
    FOR_SHARE(slot, node_count * CLBUF_BVH_WIDTH) {
        global float* column = tree + bvh_node_word(first_node + slot / CLBUF_BVH_WIDTH) + slot % CLBUF_BVH_WIDTH;
        const uint link = as_uint(column[BVH_LINK_ROW * CLBUF_BVH_WIDTH]);
        Bounds bounds = {empty_box(), (float3)0, 0, 0};
        if (link < BVH_LEAF) {
            bounds = bounds_of_children(tree + bvh_node_word(link));
        } else if (link != BVH_NO_LINK) {
            bounds = fit_leaf(mesh, tree, link);
        }
        const Box box = bounds.box;
        const float words[BVH_ROWS] = {box.low.x,       box.high.x,      box.low.y,      box.high.y,
                                       box.low.z,       box.high.z,      as_float(link), bounds.normal.x,
                                       bounds.normal.y, bounds.normal.z, bounds.low,     bounds.high};
#pragma unroll
        for (uint row = 0; row < BVH_ROWS; ++row) {
            column[row * CLBUF_BVH_WIDTH] = words[row];
        }
    }
    if (first_node == BVH_ROOT && get_global_id(0) == 0) {
        const Box box = load_bounds(report);
        tree[BVH_SCALE] = mesh.scale;
        vstore3(box.low * mesh.scale, 0, tree + BVH_LOW_CORNER);
        vstore3(box.high * mesh.scale, 0, tree + BVH_HIGH_CORNER);
    }
}
