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
    /// Of unit length.
    float3 direction;
    /// The x and y that the ray gains for each unit of z.
    float2 shear;
    /// The length of ray for each unit of a coordinate.
    float3 pace;
    /// The ray crosses a box's side at side * pace + bias, taken early for an entry and late for an exit.
    float3 entry_bias;
    float3 exit_bias;
    /// More than the rounding of a sum of the origin's coordinates.
    float slack;
    float min_distance;
} BvhRay;

BVH_INLINE float3 bvh_with_last(float3 v, uint axis) {
    return axis == 0 ? v.yzx : axis == 1 ? v.zxy : v;
}

BVH_INLINE float3 bvh_in_xyz_order(const BvhRay* ray, float3 v) {
    return ray->axes.z == 0 ? v.zxy : ray->axes.z == 1 ? v.yzx : v;
}

BVH_INLINE float bvh_pace(float shear, float pace_z) {
    // So slight a tilt stays within the slack, and keeps infinities out of the box test.
    return pace_z / (fabs(shear) > 0x1p-40f ? shear : 0x1p-40f);
}

/// A ray that runs most steeply along the axis `last`.
BVH_INLINE BvhRay bvh_ray_from_shear(float3 origin, uint last, float2 shear, float pace_z, float min_distance) {
    BvhRay ray;
    ray.axes = (uint3)(last == 2 ? 0 : last + 1, last == 0 ? 2 : last - 1, last);
    ray.origin = bvh_with_last(origin, last);
    ray.direction = (float3)(shear, 1) * (1 / pace_z);
    ray.shear = shear;
    ray.pace = (float3)(bvh_pace(shear.x, pace_z), bvh_pace(shear.y, pace_z), pace_z);
    ray.entry_rows = 2 * ray.axes + (uint3)(ray.pace.x < 0, ray.pace.y < 0, ray.pace.z < 0);
    ray.slack = 2 * BVH_SLACK * bvh_largest_magnitude(origin);
    ray.entry_bias = -ray.origin * ray.pace - fabs(ray.pace) * ray.slack;
    ray.exit_bias = -ray.origin * ray.pace + fabs(ray.pace) * ray.slack;
    ray.min_distance = min_distance;
    return ray;
}

/// From the mesh's units into a tree's, which are `scale` times as many.
BVH_INLINE BvhRay bvh_make_ray(float3 origin, float3 direction, float min_distance, float scale) {
    const float steepest = bvh_largest_magnitude(direction);
    const uint last = fabs(direction.x) == steepest ? 0 : fabs(direction.y) == steepest ? 1 : 2;
    const float3 heading = bvh_with_last(direction, last);
    const float2 shear = heading.xy / heading.z;
    const float stretch = sqrt(1 + shear.x * shear.x + shear.y * shear.y);
    return bvh_ray_from_shear(origin * scale, last, shear, heading.z < 0 ? -stretch : stretch,
                              min_distance > 0 ? min_distance * scale : 0);
}

BVH_INLINE bool bvh_is_ray(float3 origin, float3 direction) {
    return bvh_is_finite(origin) & bvh_is_finite(direction) & (bvh_largest_magnitude(direction) > 0);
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
    const BvhChildVector normal = bvh_rows(node, BVH_NORMAL_ROW, ray->axes);
    const BvhChildFloat start = bvh_along(normal, ray->origin);
    const BvhChildFloat climb = bvh_along(normal, ray->direction);
    const BvhChildFloat at_entry = start + entry * climb;
    const BvhChildFloat at_exit = start + exit * climb;
    const BvhChildFloat slack = exit * (2 * BVH_SLACK) + ray->slack;
    return (BVH_MAX(at_entry, at_exit) + slack >= bvh_row(node, BVH_SLAB_ROW)) &
           (BVH_MIN(at_entry, at_exit) - slack <= bvh_row(node, BVH_SLAB_ROW + 1));
}

/// Narrows a stretch of ray to where a quantity is not negative, given its value at the origin and its slope.
BVH_INLINE void bvh_clip_to_side(BvhFloat* entry, BvhFloat* exit, BvhFloat start, BvhFloat slope) {
    const BvhFloat to_side = start * BVH_QUICK_DIVIDE((BvhFloat)1, fabs(slope));
    *entry = ((slope >= 0) & (-to_side > *entry)) ? -to_side : *entry;
    *exit = ((slope < 0) & (to_side < *exit)) ? to_side : *exit;
}

/// Where the ray enters each oriented box, or infinity.
BVH_INLINE BvhFloat bvh_ray_to_oriented(const BvhRay* ray, BvhOriented boxes) {
    const BvhVector origin = bvh_rotate(boxes, bvh_in_xyz_order(ray, ray->origin));
    const BvhVector heading = bvh_rotate(boxes, bvh_in_xyz_order(ray, ray->direction));
    const BvhFloat slack = BVH_MAX(bvh_max_norm(boxes.low), bvh_max_norm(boxes.high)) * (2 * BVH_SLACK) + ray->slack;
    const BvhFloat widening = boxes.taper * origin.x + slack;
    BvhFloat entry = ray->min_distance;
    BvhFloat exit = INFINITY;
    bvh_clip_to_side(&entry, &exit, origin.x - boxes.low.x + slack, heading.x);
    bvh_clip_to_side(&entry, &exit, boxes.high.x - origin.x + slack, -heading.x);
    bvh_clip_to_side(&entry, &exit, origin.y - boxes.low.y + widening, boxes.taper * heading.x + heading.y);
    bvh_clip_to_side(&entry, &exit, boxes.high.y - origin.y + widening, boxes.taper * heading.x - heading.y);
    bvh_clip_to_side(&entry, &exit, origin.z - boxes.low.z + slack, heading.z);
    bvh_clip_to_side(&entry, &exit, boxes.high.z - origin.z + slack, -heading.z);
    return entry <= exit ? entry : (BvhFloat)INFINITY;
}

/// Where the ray enters each child's box, or infinity if it misses the box or the slab.
BVH_INLINE BvhChildFloat bvh_ray_to_children(const BvhRay* ray, global const float* node) {
    BvhChildFloat entry = ray->min_distance;
    BvhChildFloat exit = INFINITY;
    bvh_clip(&entry, &exit, node, ray->entry_rows.x, ray->pace.x, ray->entry_bias.x, ray->exit_bias.x);
    bvh_clip(&entry, &exit, node, ray->entry_rows.y, ray->pace.y, ray->entry_bias.y, ray->exit_bias.y);
    bvh_clip(&entry, &exit, node, ray->entry_rows.z, ray->pace.z, ray->entry_bias.z, ray->exit_bias.z);
    entry = ((entry <= exit) & bvh_meets_slabs(ray, node, entry, exit)) ? entry : (BvhChildFloat)INFINITY;
    BVH_FOR_ORIENTED(column, node) {
        const BvhOriented boxes = bvh_load_oriented(node, column);
        entry = bvh_with_oriented(entry, column, boxes, bvh_ray_to_oriented(ray, boxes));
    }
    return entry;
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

/// The areas between the ray and the edges opposite A, B and C, which are in proportion to those corners' weights.
BVH_INLINE BvhVector bvh_edge_areas(BvhVector a, BvhVector b, BvhVector c) {
    return (BvhVector){bvh_edge_area(b, c), bvh_edge_area(c, a), bvh_edge_area(a, b)};
}

/// The same where products would overflow. Bringing a corner nearer to the ray changes no area's sign.
BVH_INLINE BvhVector bvh_far_edge_areas(BvhVector a, BvhVector b, BvhVector c) {
    const BvhFloat of_a = bvh_shrinking(bvh_max_norm((BvhVector){a.x, a.y, 0}), 40);
    const BvhFloat of_b = bvh_shrinking(bvh_max_norm((BvhVector){b.x, b.y, 0}), 40);
    const BvhFloat of_c = bvh_shrinking(bvh_max_norm((BvhVector){c.x, c.y, 0}), 40);
    const BvhVector area = bvh_edge_areas(bvh_times(a, of_a), bvh_times(b, of_b), bvh_times(c, of_c));
    return (BvhVector){area.x * of_a, area.y * of_b, area.z * of_c};
}

typedef struct {
    /// Infinitely distant for a miss.
    BvhPlace place;
    /// Whether the ray runs the way that the triangle faces.
    BvhInt is_leaving;
} BvhRayHits;

/// Edges belong to both of their triangles or, with `once`, to one.
BVH_INLINE BvhRayHits bvh_ray_to_triangles(const BvhRay* ray, BvhTriangles triangles, bool once) {
    const BvhVector a = bvh_shear(ray, triangles.a);
    const BvhVector b = bvh_shear(ray, triangles.b);
    const BvhVector c = bvh_shear(ray, triangles.c);
    const BvhVector area = bvh_has_far_corner(triangles) ? bvh_far_edge_areas(a, b, c) : bvh_edge_areas(a, b, c);
    const BvhVector side =
        once ? (BvhVector){bvh_untied(area.x, b, c), bvh_untied(area.y, c, a), bvh_untied(area.z, a, b)} : area;
    const BvhInt inside =
        ((side.x >= 0) & (side.y >= 0) & (side.z >= 0)) | ((side.x <= 0) & (side.y <= 0) & (side.z <= 0));
    if (BVH_LANES == 1 && !bvh_bits(inside)) {
        return (BvhRayHits){{INFINITY, 0, 0}, 0};
    }

    // A triangle seen edge-on has no area, and its NaN fails the last comparison.
    const BvhFloat per_area = 1 / (area.x + area.y + area.z);
    const BvhVector weight = bvh_times(area, per_area);
    const BvhFloat distance = bvh_dot(weight, (BvhVector){a.z, b.z, c.z}) * ray->pace.z;
    const BvhFloat u_on_bc = area.y == 0 ? (BvhFloat)0 : 1 - weight.z;
    return (BvhRayHits){{(inside & (distance >= ray->min_distance)) ? fabs(distance) : (BvhFloat)INFINITY,
                         area.x == 0 ? u_on_bc : weight.y, area.x == 0 ? 1 - u_on_bc : weight.z},
                        per_area * ray->pace.z > 0};
}

#endif
