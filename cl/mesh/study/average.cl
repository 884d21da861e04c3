// Each vertex of the template moves along a line of its own, to where the scans' heights above it have a mean of zero.
// That surface depends on the scans alone. Moving to the closest points themselves would bunch the vertices up.
#include "../analysis/placement.cl"
#include "match.cl"

/// The height of a scan that has no match for a vertex.
#define NO_HEIGHT INFINITY

/// Averages each direction with its neighbours', so that lines do not cross on a rough template. Creases stay.
kernel void smooth_directions(global const uint* starts, global const uint* rings, global const float* directions,
                              uint count, global float* smoothed) {
    FOR_SHARE(vertex, count) {
        const float3 own = load_point(directions, vertex);
        float3 sum = own;
        for (uint i = starts[vertex]; i < starts[vertex + 1]; ++i) {
            const float3 other = load_point(directions, rings[i]);
            sum += dot_product(own, other) > 0.3f ? other : (float3)0;
        }
        vstore3(sum / larger(length_of(sum), FLT_MIN), vertex, smoothed);
    }
}

/// A null placement keeps the template's coordinates.
kernel void place_vertices(global const float* positions, global const float* directions, global const float* shifts,
                           uint count, global const Placement* placement, global float* points) {
    FOR_SHARE(vertex, count) {
        const float3 point = load_point(positions, vertex) + shifts[vertex] * load_point(directions, vertex);
        vstore3(placed(placement, point), vertex, points);
    }
}

/// One scan's signed distance from each vertex, in the template's units. A match does not count if it is out of
/// `reach`, on a wall that runs along the line, or beyond a rim by more than `slack` and half its height.
kernel void record_heights(global const Match* matches, global const float* directions, uint count,
                           global const Placement* placement, float unit, float slack, float reach,
                           global float* heights, ulong heights_offset) {
    FOR_SHARE(vertex, count) {
        const float3 direction = turned(placement, load_point(directions, vertex));
        const float3 offset = unit * vector_of(matches[vertex].offset);
        const float distance = length_of(offset);
        const bool counts = distance <= reach && unit * matches[vertex].overshoot <= slack + 0.5f * distance &&
                            fabs(dot_product(vector_of(matches[vertex].normal), direction)) > 0.2f;
        const float height = dot_product(offset, direction) > 0 ? -distance : distance;
        heights[heights_offset + vertex] = counts ? height : NO_HEIGHT;
    }
}

/// Heights that lie `stride` apart in memory.
typedef struct {
    global const float* first;
    size_t stride;
    uint count;
} Heights;

INLINE uint count_between(Heights heights, float low, float high) {
    uint found = 0;
    for (uint i = 0; i < heights.count; ++i) {
        const float height = heights.first[i * heights.stride];
        found += (height >= low) & (height <= high);
    }
    return found;
}

/// How far one must go from `centre` to take in `wanted` heights, to within 2^-16 of `limit`.
INLINE float radius_holding(Heights heights, float centre, uint wanted, float limit) {
    float radius = limit;
    for (int halving = 1; halving <= 16; ++halving) {
        const float less = radius - limit / (1 << halving);
        radius = count_between(heights, centre - less, centre + less) >= wanted ? less : radius;
    }
    return radius;
}

/// Each scan's median distance, from every `step`-th vertex.
kernel void find_typical(global const float* heights, uint vertex_count, uint step, uint scan_count, float reach,
                         global float* typical) {
    FOR_SHARE(scan, scan_count) {
        const Heights own = {heights + (size_t)scan * vertex_count, step, (vertex_count + step - 1) / step};
        const uint matches = count_between(own, -reach, reach);
        typical[scan] = matches > 0 ? radius_holding(own, 0, matches / 2 + 1, reach) : NO_HEIGHT;
    }
}

/// Moves each vertex that has at least `least` matches by their mean. A height is an outlier if it lies far from the
/// others' median, both for this vertex and for its own scan: a scan that differs everywhere is no outlier.
kernel void move_to_mean(global const float* heights, global const float* typical, uint vertex_count, uint scan_count,
                         float reach, uint least, global float* shifts, global float* steps, global float* spreads,
                         global uint* counts) {
    FOR_SHARE(vertex, vertex_count) {
        const Heights own = {heights + vertex, vertex_count, scan_count};
        const uint matches = count_between(own, -reach, reach);
        const float lower = radius_holding(own, -reach, (matches + 1) / 2, 2 * reach) - reach;
        const float upper = reach - radius_holding(own, reach, (matches + 1) / 2, 2 * reach);
        const float median = 0.5f * (lower + upper);
        // What more than a fifth of the scans have is a trait of theirs, and no outlier.
        const uint most_outliers = matches < 3 ? 0 : max(matches / 5, 1u);
        const float deviation = radius_holding(own, median, matches - most_outliers, 2 * reach);

        float total = 0, sum = 0, squares = 0;
        uint count = 0;
        for (uint scan = 0; scan < scan_count; ++scan) {
            const float height = own.first[scan * own.stride];
            if (height <= reach) {
                // Weights fade from 1 at three standard deviations to 0 at five, so that the rounds can settle.
                const float excess = (height - median) / (larger(deviation, 1.4826f * typical[scan]));
                const float weight = clamp(2.5f - 0.5f * fabs(excess), 0.0f, 1.0f);
                const float relative = (height - median) / reach;
                total += weight;
                sum += weight * relative;
                squares += weight * relative * relative;
                count += weight > 0;
            }
        }
        const float mean = sum / larger(total, FLT_MIN);
        const float variance = larger(squares / larger(total, FLT_MIN) - mean * mean, 0) * count / (count - 1.0f);
        const float step = median + reach * mean;
        shifts[vertex] += count >= least ? step : 0;
        steps[vertex] = count >= least ? step : NO_HEIGHT;
        spreads[vertex] = count >= 2 ? reach * sqrt(variance) : NAN;
        counts[vertex] = count;
    }
}

/// Gives each vertex that has too few matches the mean shift of its neighbours.
kernel void follow_neighbours(global const uint* starts, global const uint* rings, global const uint* counts,
                              uint least, global const float* shifts, uint count, global float* followed) {
    FOR_SHARE(vertex, count) {
        float sum = shifts[vertex];
        const uint neighbours = counts[vertex] < least ? starts[vertex + 1] - starts[vertex] : 0;
        for (uint i = 0; i < neighbours; ++i) {
            sum += shifts[rings[starts[vertex] + i]];
        }
        followed[vertex] = sum / (neighbours + 1);
    }
}
