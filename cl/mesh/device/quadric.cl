// Fits a curved patch to the points around a vertex, by weighted least squares. Lengths are in units of the radius.
#ifndef CLBUF_MESH_QUADRIC_CL
#define CLBUF_MESH_QUADRIC_CL

#include "../bvh/ball.cl"
#include "../bvh/scatter.cl"
#include "triangle.cl"

/// A tree of points, and their normals in the tree's order: a row of x, one of y and one of z.
typedef struct {
    global const float* tree;
    global const float* normals;
    uint row_length;
} Support;

/// BVH_LANES points of a ball. Those outside it are all zeros.
typedef struct {
    BvhVector offset, normal;
    /// It falls to zero at the edge, so that the fit changes smoothly from one vertex to the next.
    BvhFloat weight;
} Neighbours;

INLINE BvhVector in_each_lane(float3 v) {
    return (BvhVector){v.x, v.y, v.z};
}

INLINE Neighbours load_neighbours(Support support, const BvhBall* ball, uint leaf, uint at) {
    const BvhPoints points =
        bvh_load_points(support.tree + bvh_leaf_word(support.tree, leaf), bvh_leaf_count(leaf), at);
    const BvhVector offset =
        bvh_ways_to_points(ball->centre, 1 / (ball->radius * bvh_header(support.tree)->scale), points);
    global const float* x = support.normals + bvh_leaf_first(leaf) + at;
    const BvhVector normal = {LOAD_LANES(x), LOAD_LANES(x + support.row_length),
                              LOAD_LANES(x + 2 * support.row_length)};
    const BvhFloat weight = 1 - bvh_dot(offset, offset);
    const BvhInt counts = points.present & (weight > 0);
    return (Neighbours){bvh_select(counts, offset, in_each_lane(0)), bvh_select(counts, normal, in_each_lane(0)),
                        counts ? weight : (BvhFloat)0};
}

/// Points that face the other way, as on the far side of a thin wall, have no weight.
INLINE BvhFloat weight_facing(Neighbours some, float3 facing) {
    return bvh_dot(some.normal, in_each_lane(facing)) > 0 ? some.weight : (BvhFloat)0;
}

/// Loops over the lanes of each leaf that a started ball reaches.
#define FOR_BALL(leaf, at, ball, tree)                                                                                 \
    for (uint leaf; (leaf = bvh_next_leaf_in_ball(ball, tree)) != BVH_NO_LINK;)                                        \
        for (uint at = 0; at < bvh_leaf_count(leaf); at += BVH_LANES)

typedef struct {
    float3 x, y, z;
} Axes;

/// Axes whose z is the mean normal of the ball, which noise moves far less than the vertex's own.
INLINE Axes mean_axes(Support support, float3 point, float3 normal, float radius) {
    BvhBall ball;
    bvh_start_ball(&ball, support.tree, point, radius);
    BvhVector agreeing = in_each_lane(0), opposing = agreeing;
    FOR_BALL(leaf, at, &ball, support.tree) {
        const Neighbours some = load_neighbours(support, &ball, leaf, at);
        const BvhFloat height = bvh_dot(some.offset, some.normal);
        const BvhInt is_level = 16 * height * height < bvh_dot(some.offset, some.offset);
        agreeing = bvh_minus_times(agreeing, -weight_facing(some, normal), some.normal);
        opposing = bvh_minus_times(opposing, is_level ? -weight_facing(some, -normal) : (BvhFloat)0, some.normal);
    }
    // A folded triangle turns a vertex's normal over. The points that lie level with it then outweigh it by far.
    const float3 own = 0x1p-10f * normal + bvh_sums(agreeing);
    const float3 other = bvh_sums(opposing);
    const float3 z = unit_of(dot_product(other, other) > 9 * dot_product(own, own) ? other : own);
    const float3 x = unit_of(cross_product(z, fabs(z.x) < 0.6f ? (float3)(1, 0, 0) : (float3)(0, 1, 0)));
    return (Axes){x, cross_product(z, x), z};
}

/// The height z is a sum of multiples of these terms.
typedef enum { TERM_1, TERM_X, TERM_Y, TERM_XX, TERM_XY, TERM_YY, TERMS } Term;

#define UNROLLED_FOR(i, begin, end) _Pragma("unroll") for (int i = (begin); i < (end); ++i)

/// The lower triangle of the normal equations. The last row has the heights in place of a term.
typedef struct {
    float sums[TERMS + 1][TERMS + 1];
} Equations;

INLINE void sum_equations(Equations* equations, Support support, float3 point, Axes axes, float radius) {
    BvhFloat sums[TERMS + 1][TERMS + 1];
    UNROLLED_FOR(row, 0, TERMS + 1) {
        UNROLLED_FOR(column, 0, TERMS + 1) {
            sums[row][column] = 0;
        }
    }
    BvhBall ball;
    bvh_start_ball(&ball, support.tree, point, radius);
    FOR_BALL(leaf, at, &ball, support.tree) {
        const Neighbours some = load_neighbours(support, &ball, leaf, at);
        const BvhFloat weight = weight_facing(some, axes.z);
        const BvhFloat x = bvh_dot(some.offset, in_each_lane(axes.x));
        const BvhFloat y = bvh_dot(some.offset, in_each_lane(axes.y));
        const BvhFloat z = bvh_dot(some.offset, in_each_lane(axes.z));
        // This makes each section a circle instead of a parabola, so that a ball is fitted exactly at any radius.
        const BvhFloat stretch = 1 + z * z / (x * x + y * y + 0x1p-30f);
        const BvhFloat terms[TERMS + 1] = {1, x, y, stretch * x * x, stretch * x * y, stretch * y * y, z};
        UNROLLED_FOR(row, 0, TERMS + 1) {
            UNROLLED_FOR(column, 0, TERMS + 1) {
                sums[row][column] += weight * terms[row] * terms[column];
            }
        }
    }
    UNROLLED_FOR(row, 0, TERMS + 1) {
        UNROLLED_FOR(column, 0, TERMS + 1) {
            equations->sums[row][column] = column <= row ? bvh_sum(sums[row][column]) : 0;
        }
    }
}

/// The unit normal of the plane through `point` that best fits the ball's points, or zero if they lie on one line.
INLINE float3 plane_through(Support support, float3 point, float3 facing, float radius) {
    BvhVector squares = in_each_lane(0), products = squares;
    BvhBall ball;
    bvh_start_ball(&ball, support.tree, point, radius);
    FOR_BALL(leaf, at, &ball, support.tree) {
        const Neighbours some = load_neighbours(support, &ball, leaf, at);
        const BvhVector v = some.offset;
        const BvhFloat weight = weight_facing(some, facing);
        squares = bvh_minus_times(squares, -weight, (BvhVector){v.x * v.x, v.y * v.y, v.z * v.z});
        products = bvh_minus_times(products, -weight, (BvhVector){v.y * v.z, v.z * v.x, v.x * v.y});
    }
    const float3 direction = thinnest_direction((Scatter){bvh_sums(squares), bvh_sums(products)}, 6);
    return is_zero(direction) ? direction : unit_of(direction);
}

/// Whether the ball holds only the ring that `point` is on and one beside it, as at the end of a profile scan.
INLINE bool holds_two_rings(Support support, float3 point, float3 facing, float radius) {
    // With a third ring out of reach, the second is about half the radius away, or more.
    const float3 axis = plane_through(support, point, facing, 0.4f * radius);
    BvhVector powers = in_each_lane(0);
    BvhBall ball;
    bvh_start_ball(&ball, support.tree, point, radius);
    FOR_BALL(leaf, at, &ball, support.tree) {
        const Neighbours some = load_neighbours(support, &ball, leaf, at);
        const BvhFloat along = bvh_dot(some.offset, in_each_lane(axis));
        powers =
            bvh_minus_times(powers, -weight_facing(some, facing) * along * along, (BvhVector){1, along, along * along});
    }
    // The two sides are equal only if all the points that are off the plane lie equally far along the axis. Half of
    // an evenly covered disc gives 0.9.
    const float3 sums = bvh_sums(powers);
    return sums.y * sums.y > 0.96f * sums.x * sums.z;
}

typedef struct {
    Axes axes;
    float factors[TERMS];
    /// The sum of the weights, and of the weighted squares of the heights that the fit leaves unexplained.
    float weight, residual;
    /// How well the points pin down the least certain factor, whose variance goes with the inverse. Zero for no fit.
    float information;
} Quadric;

INLINE Quadric fit_quadric(Support support, float3 point, float3 normal, float radius) {
    Quadric fit;
    fit.axes = mean_axes(support, point, normal, radius);
    Equations equations;
    sum_equations(&equations, support, point, fit.axes, radius);
    fit.weight = equations.sums[TERM_1][TERM_1];
    fit.information = INFINITY;

    // Gaussian elimination needs no exchange of rows here, because the matrix is positive definite.
    bool is_fitted = true;
    UNROLLED_FOR(term, 0, TERMS) {
        const float pivot = equations.sums[term][term];
        is_fitted &= pivot > 1e-4f * fit.weight;
        fit.information = smaller(pivot, fit.information);
        UNROLLED_FOR(row, 0, TERMS + 1) {
            UNROLLED_FOR(column, 0, TERMS + 1) {
                if (term < column && column <= row) {
                    equations.sums[row][column] -= equations.sums[row][term] * (equations.sums[column][term] / pivot);
                }
            }
        }
    }
    UNROLLED_FOR(step, 0, TERMS) {
        const int term = TERMS - 1 - step;
        float rest = equations.sums[TERMS][term];
        UNROLLED_FOR(later, 0, TERMS) {
            if (later > term) {
                rest -= equations.sums[later][term] * fit.factors[later];
            }
        }
        fit.factors[term] = rest / equations.sums[term][term];
    }
    fit.residual = larger(equations.sums[TERMS][TERMS], 0);
    // Two rings say nothing of the curvature across them, but some ball passes through both, and the fit finds it. They
    // seem to give less than half the information of an evenly covered disc, so only such fits need looking at.
    if (is_fitted && fit.information < 0.01f * fit.weight) {
        is_fitted = !holds_two_rings(support, point, fit.axes.z, radius);
    }
    // A point that lies far off the patch is no part of that surface.
    fit.information = is_fitted && fabs(fit.factors[TERM_1]) < 0.5f ? fit.information : 0;
    return fit;
}

#endif
