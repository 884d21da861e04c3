#include "survey.hpp"

#include "../geometry/primitives.hpp"

#include <spdlog/fmt/fmt.h>

#include <limits>

namespace clbuf::mesh::detail {
namespace {

/// `Survey` in cl/mesh/device/survey.cl.
struct SurveyFindings {
    std::uint32_t fault;
    std::uint32_t vertex_count;
    bvh::AtomicBox all;
    bvh::AtomicBox core;
};

struct CornerSample {
    std::array<float, 3> position;
    float side;
};

struct SurveyKernels {
    explicit SurveyKernels(const Context& context) : module(load_module(context, "mesh/device/survey.cl")) {}

    Module module;
    TypedKernel<In<std::uint32_t>, Count, Count, Out<std::uint8_t>, Out<SurveyFindings>> mark_used{module, "mark_used"};
    TypedKernel<In<float>, In<std::uint32_t>, Count, Count, Out<CornerSample>> sample_corners{module, "sample_corners"};
    TypedKernel<In<float>, In<std::uint8_t>, Count, Fence, Out<SurveyFindings>> bound_vertices{module,
                                                                                               "bound_vertices"};
};

Bounds bounds_of(const bvh::AtomicBox& box) {
    const auto decoded = [&](std::size_t side) { return double{bvh::from_ordered(box.sides[side])}; };
    return {{-decoded(0), -decoded(1), -decoded(2)}, {decoded(3), decoded(4), decoded(5)}};
}

std::vector<CornerSample> sample_corners(const DeviceMesh& mesh, std::size_t count) {
    const Context context = mesh.context();
    const std::size_t population = mesh.triangles().empty() ? mesh.positions().count() : mesh.triangles().value_count();
    BufferGPU<CornerSample> samples(context, std::min(count, population), uninitialized, {.name = "corner samples"});
    context.cached<SurveyKernels>().sample_corners(bvh::shared_range(context, samples.count()), mesh.positions(),
                                                   mesh.triangles(), population, samples.count(), samples);
    std::vector<CornerSample> found = samples.download();
    std::erase_if(found, [](const CornerSample& sample) { return !is_finite(widened(sample.position)); });
    return found;
}

std::vector<Point> positions_of(const std::vector<CornerSample>& samples) {
    std::vector<Point> points(samples.size());
    std::ranges::transform(samples, points.begin(), widened, &CornerSample::position);
    return points;
}

/// Strays lie farther outside the trimmed box than it is wide. If that has no width, nothing is a stray.
Bounds stray_fence(const Bounds& trimmed) {
    const double margin = trimmed.diagonal() > 0 ? trimmed.diagonal() : std::numeric_limits<double>::infinity();
    return expanded(trimmed, margin);
}

} // namespace

Fence::Fence(const Bounds& box) : low(narrowed(box.min)), high(narrowed(box.max)) {}

Bounds trimmed_bounds(std::vector<Point> sample) {
    Bounds box;
    const std::ptrdiff_t trimmed = std::ssize(sample) * 3 / 200;
    for (std::size_t axis = 0; axis < 3 && !sample.empty(); ++axis) {
        const auto ranked = [&](std::vector<Point>::iterator rank) {
            std::ranges::nth_element(sample, rank, {}, [axis](const Point& point) { return point[axis]; });
            return (*rank)[axis];
        };
        box.min[axis] = ranked(sample.begin() + trimmed);
        box.max[axis] = ranked(sample.end() - 1 - trimmed);
    }
    return box;
}

BufferGPU<std::uint8_t> mark_used(const In<std::uint32_t>& triangles, std::size_t vertex_count) {
    const Context context = triangles.context();
    BufferGPU<std::uint8_t> is_used(context, triangles.empty() ? 0 : vertex_count, {.name = "used vertices"});
    BufferGPU<SurveyFindings> findings(context, 1);
    context.cached<SurveyKernels>().mark_used(bvh::shared_range(context, triangles.count()), triangles,
                                              triangles.count(), vertex_count, is_used, findings);
    if (const std::uint32_t fault = read_one(findings).fault; fault != 0) {
        // It goes through a copy, because the host may be barred from reading the caller's buffer.
        BufferGPU<std::uint32_t> corners(context, 1, uninitialized, {.element_size = 3});
        corners.copy_from(triangles.view(~fault, 1));
        throw_bad_index(~fault, std::ranges::max(corners.download()), vertex_count);
    }
    return is_used;
}

Survey survey(const DeviceMesh& mesh) {
    const Context context = mesh.context();
    std::vector<CornerSample> samples = sample_corners(mesh, survey_samples);
    BufferGPU<SurveyFindings> findings(context, 1);
    const std::size_t count = mesh.positions().count();
    context.cached<SurveyKernels>().bound_vertices(bvh::shared_range(context, count), mesh.positions(), mesh.is_used(),
                                                   count, Fence(stray_fence(trimmed_bounds(positions_of(samples)))),
                                                   findings);
    const SurveyFindings found = read_one(findings);
    if (found.fault != 0) {
        throw ArgumentError(fmt::format("vertex {} has a coordinate that is NaN or infinite", ~found.fault));
    }
    if (found.vertex_count == 0) {
        return {};
    }
    Survey result{found.vertex_count, bounds_of(found.all), bounds_of(found.core)};
    if (!is_finite(result.core_bounds.min)) {
        result.core_bounds = result.bounds;
    }
    if (!samples.empty()) {
        const auto median = samples.begin() + std::ssize(samples) / 2;
        std::ranges::nth_element(samples, median, {}, &CornerSample::side);
        result.typical_edge = median->side;
    }
    return result;
}

std::vector<Point> sample_vertices(const DeviceMesh& mesh, std::size_t count) {
    return positions_of(sample_corners(mesh, count));
}

float area_scale(const Bounds& core, const Bounds& whole) {
    const double middle = std::sqrt(core.diagonal() * whole.diagonal());
    return middle > 0 ? std::ldexp(1.0F, -std::ilogb(middle)) : 1;
}

} // namespace clbuf::mesh::detail
