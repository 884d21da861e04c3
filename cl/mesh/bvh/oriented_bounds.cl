// Fits an oriented box to a child that holds slivers.
#ifndef CLBUF_BVH_ORIENTED_BOUNDS_CL
#define CLBUF_BVH_ORIENTED_BOUNDS_CL

#include "leaf_bounds.cl"
#include "node_bounds.cl"
#include "vectors.cl"

/// Oriented boxes are widened less than others, because a ray adds a slack of its own to them.
#define ORIENTED_SLACK (BVH_SLACK / 2)

/// Below the quaternion's w, which is at least a half.
#define MAX_TAPER 0.45f

/// A unit quaternion, and the directions that it rotates onto the x, y and z axes.
typedef struct {
    float4 rotation;
    float3 axes[3];
} Frame;

BVH_INLINE Frame frame_of(float4 q) {
    const float4 d = 2 * q;
    return (Frame){q,
                   {(float3)(1 - (d.y * q.y + d.z * q.z), d.x * q.y - d.w * q.z, d.x * q.z + d.w * q.y),
                    (float3)(d.x * q.y + d.w * q.z, 1 - (d.x * q.x + d.z * q.z), d.y * q.z - d.w * q.x),
                    (float3)(d.x * q.z - d.w * q.y, d.y * q.z + d.w * q.x, 1 - (d.x * q.x + d.y * q.y))}};
}

/// A frame whose x runs along the slivers, whichever way each one's `lengths` points, and whose z is near `normal`.
BVH_INLINE Frame frame_along(BvhChildVector lengths, float3 normal) {
    const float3 spread = reduced(fabs(lengths.x), fabs(lengths.y), fabs(lengths.z), 0, true).xyz;
    const float3 main_axis = spread.x == bvh_largest_magnitude(spread) ? (float3)(1, 0, 0)
                             : spread.y > spread.z                     ? (float3)(0, 1, 0)
                                                                       : (float3)(0, 0, 1);
    float3 x = unit_vector(sum_facing(lengths, main_axis));
    // The nudge gives a frame to slivers that have no area.
    float3 y = unit_vector(cross_product(normal + 0x1p-40f * main_axis.yzx, x));
    // A box is the same with two axes reversed. So the trace can be kept positive, where the quaternion is accurate.
    y = x.x * y.y < x.y * y.x ? -y : y;
    const float sign = x.x + y.y < 0 ? -1 : 1;
    x *= sign;
    y *= sign;
    const float3 z = cross_product(x, y);
    return frame_of(normalised((float4)(z.y - y.z, x.z - z.x, y.x - x.y, 1 + x.x + y.y + z.z)));
}

/// The chance that a query meets a shape goes with its area.
BVH_INLINE float half_area(float3 sides) {
    return sides.x * sides.y + sides.y * sides.z + sides.z * sides.x;
}

/// About that of what the box and the slab share, in units of `unit`.
BVH_INLINE float half_area_of_aligned(Bounds bounds, float unit) {
    const float3 sides = (bounds.box.high - bounds.box.low) / unit;
    const float3 sections = sides.yzx * sides.zxy / fabs(bounds.slab.normal);
    const float rim = (bounds.slab.high - bounds.slab.low) / unit * (sides.x + sides.y + sides.z);
    const float of_box = half_area(sides);
    const float section = BVH_MIN(sections.x, BVH_MIN(sections.y, BVH_MIN(sections.z, of_box)));
    return BVH_MIN(section + rim, of_box);
}

/// The bounds of `node` or, if that is null, of the leaf in `parts`: oriented, or `aligned` if that does about as well.
BVH_INLINE Bounds oriented_if_better(Bounds aligned, global const float* node, const BvhTriangles* parts) {
    const Frame frame = frame_along(node ? lengths_in_node(node) : lengths_in_leaf(parts), aligned.slab.normal);

    // The ranges along x, y and z, and then along y + taper x and y - taper x, for a wedge as wide as the box.
    float2 ranges[5] = {0};
    float taper = 0;
#pragma unroll 1
    for (uint step = 0; step < 5; ++step) {
        const float3 direction =
            step < 3 ? frame.axes[step] : frame.axes[1] + frame.axes[0] * (step == 3 ? taper : -taper);
        if (node) {
            ranges[step] = range_along(node, direction);
        } else {
            const Span span = span_along(parts, direction);
            ranges[step] = range_of(span.low, span.high);
        }
        taper = BVH_MIN(0.5f * (ranges[1].y - ranges[1].x) / (ranges[0].y - ranges[0].x), MAX_TAPER);
    }

    // The wedge may point either way, or do no better than parallel sides.
    const float twice_middle = ranges[0].x + ranges[0].y;
    const float rising_width = ranges[4].y - ranges[3].x + taper * twice_middle;
    const float falling_width = ranges[3].y - ranges[4].x - taper * twice_middle;
    const bool rises = rising_width < falling_width;
    float2 y = rises ? (float2)(ranges[3].x, ranges[4].y) : (float2)(ranges[4].x, ranges[3].y);
    float width = rises ? rising_width : falling_width;
    taper = rises ? taper : -taper;
    if (!(width < 0.9f * (ranges[1].y - ranges[1].x))) {
        y = ranges[1];
        width = y.y - y.x;
        taper = 0;
    }

    const Box box = {(float3)(ranges[0].x, y.x, ranges[2].x), (float3)(ranges[0].y, y.y, ranges[2].y)};
    const float slack = ORIENTED_SLACK * largest_coordinate(box);
    const float unit = longest_side(aligned.box);
    const float3 sides = (float3)(box.high.x - box.low.x, width, box.high.z - box.low.z) + 2 * slack;
    // An oriented box costs more to test, above all among aligned ones, so a leaf must gain much by it.
    const float gain = node ? 2 : 16;
    // Around a stray beyond 2^50, the slack alone would take in the core.
    const bool is_better = gain * half_area(sides / unit) < half_area_of_aligned(aligned, unit) && unit < 0x1p50f;
    return is_better && frame.rotation.w > MAX_TAPER
               ? (Bounds){grown(box, slack), {frame.rotation.xyz, frame.rotation.w, taper}}
               : aligned;
}

#endif
