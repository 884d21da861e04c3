#include "device_work.hpp"

#include "../bvh/programs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace clbuf::mesh::detail {

AnalysisKernels::AnalysisKernels(const Context& context)
    : module(Module::load(context, kernels(), "mesh/analysis/all.cl")) {}

void require_triples(const RawView& view, std::string_view what) {
    if (view.element_size() != 3) {
        throw ArgumentError(fmt::format("{} must have element size 3, not {}", what, view.element_size()));
    }
}

std::size_t points_per_pass(const Context& context) {
    // A point, its hit, its result and its share of a sort take about half of this. The rest is the pool's slack.
    constexpr std::size_t bytes_per_point = 192;
    const std::size_t in_use = std::min(context.stats().bytes_in_use, context.memory_budget());
    const std::size_t most = context.device().type == DeviceType::cpu ? 1 << 20 : 1 << 23;
    return std::clamp<std::size_t>((context.memory_budget() - in_use) / bytes_per_point, 256, most);
}

Bounds measurable_bounds(const Mesh& mesh) {
    validate(mesh);
    if (mesh.vertices.empty()) {
        throw ArgumentError("the mesh has no vertices");
    }
    const Bounds box = bounds(mesh);
    constexpr double limit = 1e30;
    double extent = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        extent = std::max(extent, box.max[axis] - box.min[axis]);
        if (const double farthest = std::max(box.max[axis], -box.min[axis]); farthest > limit) {
            throw ArgumentError(fmt::format("a coordinate has magnitude {}, and the limit is {}", farthest, limit));
        }
    }
    if (extent > 0 && extent < 1 / limit) {
        throw ArgumentError(fmt::format("the mesh is {} wide, and the least is {:g}", extent, 1 / limit));
    }
    return box;
}

void require_a_surface(const Mesh& a, const Mesh& b) {
    measurable_bounds(a);
    measurable_bounds(b);
    if (a.triangles.empty() && b.triangles.empty()) {
        throw ArgumentError("both meshes are point clouds: one of them needs faces to measure against");
    }
}

} // namespace clbuf::mesh::detail
