// Scores many mirror planes at once. A plane is its unit normal and then its offset.
#include "match.cl"

/// How many samples one work-item tallies.
#define TALLY_LENGTH 64

typedef struct {
    /// How many images do not fall beyond a boundary, and how many of those are within the tolerance.
    float overlap, matched;
    /// The sum over the overlap of each distance in tolerances, up to 1.
    float misfit;
} MirrorTally;

INLINE float height_above(float4 plane, float3 point) {
    return dot_product(plane.xyz, point) - plane.w;
}

/// Mirrors the first `sample_count` samples in each plane.
kernel void mirror_samples(global const float* samples, uint sample_count, global const float* planes, uint count,
                           global float* images) {
    FOR_SHARE(i, count) {
        const float4 plane = vload4(i / sample_count, planes);
        const float3 sample = load_point(samples, i % sample_count);
        vstore3(sample - 2 * height_above(plane, sample) * plane.xyz, i, images);
    }
}

kernel void tally_images(global const float* images, global const Match* matches, uint sample_count,
                         global const float* planes, float tolerance, float rounding, uint count,
                         global MirrorTally* tallies) {
    FOR_SHARE(tally, count) {
        const float4 plane = vload4(tally * TALLY_LENGTH / sample_count, planes);
        MirrorTally sum = {0, 0, 0};
        for (uint i = tally * TALLY_LENGTH; i < (tally + 1) * TALLY_LENGTH; ++i) {
            if (matches[i].overshoot <= rounding) {
                const float distance = length_of(vector_of(matches[i].offset));
                // An image must be nearer to the surface than to the plane, or any sheet would mirror in itself.
                const bool is_match =
                    distance < smaller(tolerance, fabs(height_above(plane, load_point(images, i))) - rounding);
                sum.overlap += 1;
                sum.matched += is_match;
                sum.misfit += is_match ? distance / tolerance : 1;
            }
        }
        tallies[tally] = sum;
    }
}

/// Puts the tip of each spike back among its neighbours. A tip lies far from them, while they lie close together; one
/// of five or more may be a tip itself. Few as they are, spikes can hold most of a scan's area.
kernel void blunt_spikes(global const float* positions, global const uint* starts, global const uint* rings, uint count,
                         global float* blunted, global uint* spikes) {
    FOR_SHARE(vertex, count) {
        const float3 own = load_point(positions, vertex);
        const uint first = starts[vertex];
        const uint end = starts[vertex + 1];
        float3 sum = 0;
        for (uint i = first; i < end; ++i) {
            sum += load_point(positions, rings[i]) - own;
        }
        uint spared = NONE;
        float farthest = 0;
        for (uint i = first; i < end && end - first >= 5; ++i) {
            const float distance = length_of(load_point(positions, rings[i]) - own - sum / (float)(end - first));
            spared = distance > farthest ? i : spared;
            farthest = larger(distance, farthest);
        }
        const float3 to_centre = spared == NONE
                                     ? sum / (float)max(end - first, 1u)
                                     : (sum - (load_point(positions, rings[spared]) - own)) / (float)(end - first - 1);
        float width = 0;
        for (uint i = first; i < end; ++i) {
            width = i == spared ? width : larger(width, length_of(load_point(positions, rings[i]) - own - to_centre));
        }
        const bool is_tip = end - first >= 3 && length_of(to_centre) > 2 * width;
        vstore3(is_tip ? own + to_centre : own, vertex, blunted);
        add_to(spikes, is_tip);
    }
}
