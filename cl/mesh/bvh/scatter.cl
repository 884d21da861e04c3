// The plane that fits some points best.
#ifndef CLBUF_BVH_SCATTER_CL
#define CLBUF_BVH_SCATTER_CL

#include "lanes.cl"

/// A symmetric matrix, such as the sums of the products of some points' offsets from their mean.
typedef struct {
    /// xx, yy and zz.
    float3 squares;
    /// yz, zx and xy.
    float3 products;
} Scatter;

/// From the sums over points of their `weight`, their weighted offsets from anywhere, and the products of those.
BVH_INLINE Scatter scatter_about_mean(float weight, float3 sum, Scatter sums) {
    const float3 mean = sum / weight;
    return (Scatter){sums.squares - mean * sum, sums.products - mean.yzx * sum.zxy};
}

BVH_INLINE float trace_of(Scatter m) {
    return m.squares.x + m.squares.y + m.squares.z;
}

BVH_INLINE Scatter with_unit_trace(Scatter m) {
    const float factor = 1 / trace_of(m);
    return (Scatter){m.squares * factor, m.products * factor};
}

/// The inverse times the determinant: the same axes, with the thinnest now the largest.
BVH_INLINE Scatter adjugate_of(Scatter m) {
    return (Scatter){m.squares.yzx * m.squares.zxy - m.products * m.products,
                     m.products.yzx * m.products.zxy - m.squares * m.products};
}

BVH_INLINE Scatter squared(Scatter m) {
    const float3 s = m.squares, p = m.products;
    return (Scatter){s * s + p.yzx * p.yzx + p.zxy * p.zxy, p * (s.yzx + s.zxy) + p.yzx * p.zxy};
}

BVH_INLINE float3 largest_column(Scatter m) {
    const float3 s = m.squares, p = m.products;
    return s.x >= s.y && s.x >= s.z ? (float3)(s.x, p.z, p.y)
           : s.y >= s.z             ? (float3)(p.z, s.y, p.x)
                                    : (float3)(p.y, p.x, s.z);
}

/// A vector along which the points scatter least, or zero if they lie on one line. Each of the `squarings` squares its
/// error, which starts at about the variance across the plane over the lesser one within it.
BVH_INLINE float3 thinnest_direction(Scatter scatter, int squarings) {
    Scatter m = adjugate_of(with_unit_trace(scatter));
    const bool spans_plane = (trace_of(scatter) > 0x1p-100f) & (trace_of(m) > 0x1p-18f);
    for (int step = 0; step < squarings; ++step) {
        m = squared(step % 3 == 0 ? with_unit_trace(m) : m);
    }
    return spans_plane ? largest_column(m) : (float3)0;
}

#endif
