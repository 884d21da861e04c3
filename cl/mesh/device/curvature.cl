// The curvature at each vertex, from a patch that is fitted to the vertices around it.
#include "quadric.cl"

/// The device's clbuf::mesh::VertexCurvature.
typedef struct {
    float mean, gaussian, k1, k2;
    float direction1[3], direction2[3];
} VertexCurvature;

/// Copies the vertices that have a normal. The others become NaN, which a tree leaves out. `among` may be null.
kernel void keep_usable(global const float* points, global const float* normals, global const uint* among, uint count,
                        global float* kept) {
    FOR_SHARE(i, count) {
        const uint vertex = among ? among[i] : i;
        vstore3(is_zero(load_point(normals, vertex)) ? (float3)NAN : load_point(points, vertex), vertex, kept);
    }
}

kernel void sample_points(global const float* points, global const uint* order, uint step, uint count,
                          global float* sample) {
    FOR_SHARE(i, count) {
        vstore3(load_point(points, order[i * step]), i, sample);
    }
}

/// Thins the points to about `gap` apart, wherever they are denser. In a spatial `order`, each aligned run of 2^n is
/// a patch, and the first point of its second half is only needed if it lies that far from the first of all.
kernel void thin_points(global const float* points, global const uint* order, uint count, float gap,
                        global float* kept) {
    FOR_SHARE(position, count) {
        const float3 point = load_point(points, order[position]);
        if (position == 0 || length_of(point - load_point(points, order[position & (position - 1)])) > gap) {
            vstore3(point, order[position], kept);
        }
    }
}

kernel void line_up_normals(global const float* normals, global const uint* order, uint count, uint row_length,
                            global float* rows) {
    FOR_SHARE(position, count) {
        for (uint axis = 0; axis < 3; ++axis) {
            rows[axis * row_length + position] = normals[3 * (size_t)order[position] + axis];
        }
    }
}

INLINE VertexCurvature curvature_of(const Quadric* fit, float radius) {
    const Axes axes = fit->axes;
    const float3 up = axes.z - fit->factors[TERM_X] * axes.x - fit->factors[TERM_Y] * axes.y;
    const float xx = fit->factors[TERM_XX], xy = fit->factors[TERM_XY], yy = fit->factors[TERM_YY];
    // A ball falls away from its outward normal, and is to be positive.
    const float unit = -1 / (sqrt(dot_product(up, up)) * radius);
    const float mean = (xx + yy) * unit;
    const float spread = sqrt((xx - yy) * (xx - yy) + xy * xy);
    const float k1 = mean - spread * unit;
    const float k2 = mean + spread * unit;

    // Of the eigenvector's two forms, this takes the one that does not cancel. Where all directions bend alike, it is
    // x.
    const float3 along = spread < 0x1p-40f ? axes.x
                         : xx < yy         ? (yy - xx + spread) * axes.x - xy * axes.y
                                           : (xx - yy + spread) * axes.y - xy * axes.x;
    const float3 second = unit_of(cross_product(up, along));
    const float3 first = cross_product(second, unit_of(up));
    return (VertexCurvature){mean, k1 * k2, k1, k2, {first.x, first.y, first.z}, {second.x, second.y, second.z}};
}

/// About the standard error of the mean curvature: the factor is that of an evenly covered disc.
INLINE float noise_of(const Quadric* fit, float radius) {
    return 7 * sqrt(fit->residual) / (fit->weight * radius);
}

#define WIDENING 1.5f

/// Takes every `step`-th vertex of `order`. Its radius grows up to `widenings` times, until the fit is as certain as
/// one of `least_information` at the given radius. It gives `results` or, if that is null, `doubts`: each fit's noise
/// over its curvature, or over `least_curvature` if that is more.
kernel void fit_curvature(global const float* tree, global const float* normal_rows, uint row_length,
                          global const float* points, global const float* normals, global const uint* order, uint step,
                          uint count, float given_radius, uint widenings, float least_information,
                          float least_curvature, global VertexCurvature* results, global float* doubts,
                          global uint* has_fitted) {
    const Support support = {tree, normal_rows, row_length};
    bool is_any_fitted = false;
    FOR_SHARE(i, count) {
        const uint vertex = order[i * step];
        float radius = given_radius;
        float needed = least_information;
        Quadric fit;
        for (uint tries = 0;; ++tries) {
            fit = fit_quadric(support, load_point(points, vertex), load_point(normals, vertex), radius);
            if (fit.information > needed || tries == widenings) {
                break;
            }
            radius *= WIDENING;
            needed /= WIDENING * WIDENING * WIDENING * WIDENING;
        }
        const VertexCurvature found = curvature_of(&fit, radius);
        if (!results) {
            const float size = larger(larger(found.k1, -found.k2), least_curvature);
            doubts[i] = fit.information > 0 ? noise_of(&fit, radius) / size : INFINITY;
        } else if (fit.information > 0) {
            results[vertex] = found;
            is_any_fitted = true;
        }
    }
    raise_to(has_fitted, is_any_fitted);
}

/// Gives each welded vertex the result of the first of its group.
kernel void copy_to_welded(global const uint* triangles, global const uint* welded, uint corner_count,
                           global VertexCurvature* results) {
    FOR_SHARE(corner, corner_count) {
        if (triangles[corner] != welded[corner]) {
            results[triangles[corner]] = results[welded[corner]];
        }
    }
}
