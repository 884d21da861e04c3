// The bounds of a leaf of points.
#ifndef CLBUF_BVH_CLOUD_BOUNDS_CL
#define CLBUF_BVH_CLOUD_BOUNDS_CL

#include "leaf_bounds.cl"
#include "scatter.cl"

/// `parts` hold the points as their corners A. `unit` is about as long as the leaf is wide.
BVH_INLINE Scatter scatter_of_leaf(const BvhTriangles* parts, uint count, float3 centre, float unit) {
    BvhVector sum = {0, 0, 0}, squares = sum, products = sum;
    FOR_EACH_PART(part) {
        const BvhVector offset =
            bvh_times(bvh_minus(parts[part].a, (BvhVector){centre.x, centre.y, centre.z}), 1 / unit);
        const BvhVector p = bvh_select(parts[part].present, offset, (BvhVector){0, 0, 0});
        sum = (BvhVector){sum.x + p.x, sum.y + p.y, sum.z + p.z};
        squares = (BvhVector){squares.x + p.x * p.x, squares.y + p.y * p.y, squares.z + p.z * p.z};
        products = (BvhVector){products.x + p.y * p.z, products.y + p.z * p.x, products.z + p.x * p.y};
    }
    return scatter_about_mean(count, bvh_sums(sum), (Scatter){bvh_sums(squares), bvh_sums(products)});
}

BVH_INLINE Span with_values(Span span, BvhInt present, BvhFloat values) {
    return spanning(span, present, (BvhVector){values, values, values}, (BvhVector){0, 0, 0});
}

BVH_INLINE Bounds bounds_of_points(const BvhTriangles* parts, uint count) {
    Span x = {INFINITY, -INFINITY}, y = x, z = x, offset = x;
    FOR_EACH_PART(part) {
        x = with_values(x, parts[part].present, parts[part].a.x);
        y = with_values(y, parts[part].present, parts[part].a.y);
        z = with_values(z, parts[part].present, parts[part].a.z);
    }
    const Box box = {least_of(x.low, y.low, z.low, 0).xyz, -least_of(-x.high, -y.high, -z.high, 0).xyz};
    const Scatter scatter = scatter_of_leaf(parts, count, centre_of(box), longest_side(box) + 0x1p-100f);
    const float3 normal = unit_vector(thinnest_direction(scatter, 0));
    FOR_EACH_PART(part) {
        offset =
            with_values(offset, parts[part].present, bvh_dot(parts[part].a, (BvhVector){normal.x, normal.y, normal.z}));
    }
    const float2 range = range_of(offset.low, offset.high);
    const Bounds bounds = box_and_slab(normal, (float4)(box.low, range.x), -(float4)(box.high, range.y));
    // Only the step to a slab rounds. Without one the box is exact, so a query passes over a heap of equal points.
    const float slack = bvh_largest_magnitude(normal) > 0 ? BVH_SLACK * largest_coordinate(box) : 0;
    return (Bounds){grown(box, slack), bounds.slab};
}

#endif
