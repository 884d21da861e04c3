// Tells a point set's core from its strays, by a few small samples: the one with the smallest box has no stray in it.
// A wrong guess costs time, but changes no answer.
#ifndef CLBUF_BVH_CORE_CL
#define CLBUF_BVH_CORE_CL

#include "box.cl"

#define SAMPLES 8
#define SAMPLE_SIZE 16

/// `count` points, which `indices` picks from the `available` ones unless it is null.
typedef struct {
    global const float* points;
    ulong available;
    global const uint* indices;
    uint count;
} PointSet;

BVH_INLINE Box box_of_sample(PointSet set, uint sample) {
    Box box = empty_box();
    for (uint draw = 0; draw < SAMPLE_SIZE; ++draw) {
        // One from each equal part of the set, at a place that no period in the data can fall in step with.
        const uint seed = (sample * SAMPLE_SIZE + draw + 1) * 0x9e3779b9u;
        const uint within = (seed ^ seed >> 15) * 0x9e3779b9u / SAMPLE_SIZE;
        const uint position = mul_hi(draw * (UINT_MAX / SAMPLE_SIZE) + within, set.count);
        const uint index = set.indices ? set.indices[position] : position;
        const float3 point = index < set.available ? vload3(index, set.points) : (float3)INFINITY;
        box = bvh_is_finite(point) ? joined(box, (Box){point, point}) : box;
    }
    return box;
}

/// A box around some of the core's points. The whole work-group calls this, with room for SAMPLES boxes.
BVH_INLINE Box sample_core(PointSet set, local Box* boxes) {
    for (uint sample = get_local_id(0); sample < SAMPLES; sample += get_local_size(0)) {
        boxes[sample] = box_of_sample(set, sample);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint smallest = 0;
    for (uint sample = 1; sample < SAMPLES; ++sample) {
        smallest = longest_side(boxes[sample]) < longest_side(boxes[smallest]) ? sample : smallest;
    }
    return boxes[smallest];
}

/// What lies outside this is a stray.
BVH_INLINE Box fence_around(Box sampled, float margin) {
    const Box fence = grown(sampled, longest_side(sampled) + margin);
    return (Box){fmax(fence.low, -FLT_MAX), fmin(fence.high, FLT_MAX)};
}

#endif
