// Rays against boxes and triangles. Space is sheared until the ray is the z axis (Woop, Benthin and Wald, "Watertight
// Ray/Triangle Intersection", 2013). A vertex then lands on the same spot for all of its triangles, and the side of an
// edge on which the ray passes is found exactly, so no ray slips between neighbours.
#ifndef CLBUF_BVH_RAY_CL
#define CLBUF_BVH_RAY_CL

#include "point.cl"

/// Every vector's components are in the order of `axes`.
typedef struct {
    /// The axes, with the one along which the ray runs most steeply last.
    uint3 axes;
    /// The node rows that hold the sides through which the ray enters a box.
    uint3 entry_rows;
    float3 origin;
    /// The x and y that the ray gains for each unit of z.
    float2 shear;
    /// The length of ray for each unit of a coordinate.
    float3 pace;
    /// The ray crosses a box's side at side * pace + bias, taken early for an entry and late for an exit.
    float3 entry_bias;
    float3 exit_bias;
    float min_distance;
} BvhRay;

BVH_INLINE float3 bvh_with_last(float3 v, uint axis) {
    return axis == 0 ? v.yzx : axis == 1 ? v.zxy : v;
}

BVH_INLINE uint3 bvh_axes_with_last(uint axis) {
    return (uint3)(axis == 2 ? 0 : axis + 1, axis == 0 ? 2 : axis - 1, axis);
}

BVH_INLINE float bvh_pace(float shear, float pace_z) {
    // So slight a tilt stays within the slack, and keeps infinities out of the box test.
    return pace_z / (fabs(shear) > 0x1p-40f ? shear : 0x1p-40f);
}

BVH_INLINE BvhRay bvh_make_ray(float3 origin, float3 direction, float min_distance) {
    const float steepest = bvh_largest_magnitude(direction);
    const uint last = fabs(direction.x) == steepest ? 0 : fabs(direction.y) == steepest ? 1 : 2;
    const float3 heading = bvh_with_last(direction, last);

    BvhRay ray;
    ray.axes = bvh_axes_with_last(last);
    ray.origin = bvh_with_last(origin, last);
    ray.shear = heading.xy / heading.z;
    const float stretch = sqrt(1 + ray.shear.x * ray.shear.x + ray.shear.y * ray.shear.y);
    const float pace_z = heading.z < 0 ? -stretch : stretch;
    ray.pace = (float3)(bvh_pace(ray.shear.x, pace_z), bvh_pace(ray.shear.y, pace_z), pace_z);
    ray.entry_rows = 2 * ray.axes + (uint3)(ray.pace.x < 0, ray.pace.y < 0, ray.pace.z < 0);
    const float3 slack = fabs(ray.pace) * (BVH_SLACK * bvh_largest_magnitude(origin));
    ray.entry_bias = -ray.origin * ray.pace - slack;
    ray.exit_bias = -ray.origin * ray.pace + slack;
    ray.min_distance = min_distance;
    return ray;
}

BVH_INLINE void bvh_clip(BvhChildFloat* entry, BvhChildFloat* exit, global const float* node, uint entry_row,
                         float pace, float entry_bias, float exit_bias) {
    const BvhChildFloat enters = bvh_row(node, entry_row) * pace + entry_bias;
    const BvhChildFloat leaves = bvh_row(node, entry_row ^ 1) * pace + exit_bias;
    *entry = BVH_MAX(enters, *entry);
    *exit = BVH_MIN(leaves, *exit);
}

/// Whether the stretch of ray from `entry` to `exit` reaches each child's slab.
BVH_INLINE BvhChildInt bvh_meets_slabs(const BvhRay* ray, global const float* node, BvhChildFloat entry,
                                       BvhChildFloat exit) {
    const BvhChildFloat x = bvh_row(node, BVH_NORMAL_ROW + ray->axes.x);
    const BvhChildFloat y = bvh_row(node, BVH_NORMAL_ROW + ray->axes.y);
    const BvhChildFloat z = bvh_row(node, BVH_NORMAL_ROW + ray->axes.z);
    const BvhChildFloat start = x * ray->origin.x + y * ray->origin.y + z * ray->origin.z;
    const BvhChildFloat climb = (x * ray->shear.x + y * ray->shear.y + z) * (1 / ray->pace.z);
    const BvhChildFloat at_entry = start + entry * climb;
    const BvhChildFloat at_exit = start + exit * climb;
    const BvhChildFloat slack = (exit + bvh_largest_magnitude(ray->origin)) * (2 * BVH_SLACK);
    return (BVH_MAX(at_entry, at_exit) + slack >= bvh_row(node, BVH_SLAB_ROW)) &
           (BVH_MIN(at_entry, at_exit) - slack <= bvh_row(node, BVH_SLAB_ROW + 1));
}

/// Where the ray enters each child's box, or infinity if it misses the box or the slab.
BVH_INLINE BvhChildFloat bvh_ray_to_children(const BvhRay* ray, global const float* node) {
    BvhChildFloat entry = ray->min_distance;
    BvhChildFloat exit = INFINITY;
    bvh_clip(&entry, &exit, node, ray->entry_rows.x, ray->pace.x, ray->entry_bias.x, ray->exit_bias.x);
    bvh_clip(&entry, &exit, node, ray->entry_rows.y, ray->pace.y, ray->entry_bias.y, ray->exit_bias.y);
    bvh_clip(&entry, &exit, node, ray->entry_rows.z, ray->pace.z, ray->entry_bias.z, ray->exit_bias.z);
    return ((entry <= exit) & bvh_meets_slabs(ray, node, entry, exit)) ? entry : (BvhChildFloat)INFINITY;
}

BVH_INLINE BvhVector bvh_shear(const BvhRay* ray, BvhVector corner) {
    const BvhFloat z = corner.z - ray->origin.z;
    return (BvhVector){fma(z, (BvhFloat)(-ray->shear.x), corner.x - ray->origin.x),
                       fma(z, (BvhFloat)(-ray->shear.y), corner.y - ray->origin.y), z};
}

/// Twice the signed area between the ray and an edge. Kahan's form of the determinant never has the wrong sign.
BVH_INLINE BvhFloat bvh_edge_area(BvhVector from, BvhVector to) {
    const BvhFloat rounded = from.y * to.x;
    return fma(from.x, to.y, -rounded) + fma(-from.y, to.x, rounded);
}

/// The sign that the area takes when a ray that touches the edge moves aside by a hair, the same way for every edge.
BVH_INLINE BvhFloat bvh_untied(BvhFloat area, BvhVector from, BvhVector to) {
    return area != 0 ? area : from.y != to.y ? from.y - to.y : to.x - from.x;
}

/// How the z axis passes sheared triangles.
typedef struct {
    /// Twice the signed area between the axis and the edges opposite A, B and C.
    BvhVector area;
    BvhInt inside;
} BvhPassage;

/// Edges belong to both of their triangles or, with `once`, to one.
BVH_INLINE BvhPassage bvh_pass(BvhVector a, BvhVector b, BvhVector c, bool once) {
    const BvhVector area = {bvh_edge_area(b, c), bvh_edge_area(c, a), bvh_edge_area(a, b)};
    const BvhVector side =
        once ? (BvhVector){bvh_untied(area.x, b, c), bvh_untied(area.y, c, a), bvh_untied(area.z, a, b)} : area;
    return (BvhPassage){area, ((side.x >= 0) & (side.y >= 0) & (side.z >= 0)) |
                                  ((side.x <= 0) & (side.y <= 0) & (side.z <= 0))};
}

/// Where the ray meets each sheared triangle, or infinity.
BVH_INLINE BvhPlace bvh_place_of_passage(const BvhRay* ray, BvhPassage passage, BvhVector corners_z) {
    if (BVH_LANES == 1 && !bvh_bits(passage.inside)) {
        return (BvhPlace){INFINITY, 0, 0};
    }
    // A triangle seen edge-on has no area, and its NaN fails the last comparison.
    const BvhVector area = passage.area;
    const BvhFloat per_area = 1 / (area.x + area.y + area.z);
    const BvhVector weight = {area.x * per_area, area.y * per_area, area.z * per_area};
    const BvhFloat distance = bvh_dot(weight, corners_z) * ray->pace.z;
    const BvhFloat u_on_bc = area.y == 0 ? (BvhFloat)0 : 1 - weight.z;
    return (BvhPlace){(passage.inside & (distance >= ray->min_distance)) ? fabs(distance) : (BvhFloat)INFINITY,
                      area.x == 0 ? u_on_bc : weight.y, area.x == 0 ? 1 - u_on_bc : weight.z};
}

BVH_INLINE BvhPlace bvh_ray_to_triangles(const BvhRay* ray, BvhTriangles triangles, bool once) {
    const BvhVector a = bvh_shear(ray, triangles.a);
    const BvhVector b = bvh_shear(ray, triangles.b);
    const BvhVector c = bvh_shear(ray, triangles.c);
    return bvh_place_of_passage(ray, bvh_pass(a, b, c, once), (BvhVector){a.z, b.z, c.z});
}

#endif
