#include "checks.hpp"
#include "outline.hpp"
#include "programs.hpp"

#include <clbuf/mesh/bvh.hpp>

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

namespace clbuf::mesh {
namespace {

/// Vector loads and prefetches run this far past the last leaf.
constexpr std::size_t spare_tree_words = 256;

/// A tree's core reaches to about two to the first power, unless that would take its strays past two to the second.
constexpr int core_exponent = 30;
constexpr int stray_exponent = 100;

/// The largest power of two that keeps a magnitude below two to the power of `exponent` + 1.
float scale_to(float magnitude, int exponent) {
    constexpr int most = 126;
    return std::ldexp(1.0F, magnitude > 0 ? std::min(exponent - std::ilogb(magnitude), most) : most);
}

std::size_t total_nodes(const std::vector<std::uint32_t>& level_sizes) {
    return std::accumulate(level_sizes.begin(), level_sizes.end(), std::size_t{0});
}

std::size_t first_leaf_word(const bvh::Shape& shape, const std::vector<std::uint32_t>& level_sizes) {
    return bvh::Shape::header_words + total_nodes(level_sizes) * shape.width * bvh::Shape::node_rows;
}

} // namespace

/// A mesh that has been checked and measured.
struct Bvh::Survey {
    /// Waits for the device.
    Survey(const Context& context, bvh::MeshView view) : mesh(std::move(view)), report(context) {
        if (mesh.leaves == bvh::Leaves::points) {
            bvh::check_triples(context, mesh.vertices, "points", max_points);
        } else {
            bvh::check_triples(context, mesh.vertices, "vertices");
        }
        bvh::check_triples(context, mesh.triangles, "triangles", max_triangles);
        const std::size_t count = mesh.count();
        report.resize(1);
        bvh::program_for<bvh::BuildProgram>(context, mesh.leaves)
            .bound_triangles(bvh::shared_range(context, count), mesh.vertices, mesh.vertices.count(), mesh.triangles,
                             bvh::narrow(count), report);
        const bvh::Report found = report.download().front();
        if (found.inverted_bad_triangle != 0) {
            bvh::throw_bad_triangle(mesh.vertices, mesh.triangles, ~found.inverted_bad_triangle);
        }
        missing = found.missing_points;
        float reach = 0;
        for (std::size_t axis = 0; axis < 3 && count > missing; ++axis) {
            low.at(axis) = -bvh::from_ordered(found.core.sides.at(axis));
            high.at(axis) = bvh::from_ordered(found.core.sides.at(axis + 3));
            extent = std::max(extent, high.at(axis) - low.at(axis));
            reach = std::max({reach, -low.at(axis), high.at(axis)});
        }
        // A core that is a single point says nothing of the distances that matter.
        reach = extent > 0 ? reach : std::max(reach, found.farthest_stray);
        scale = std::min(scale_to(reach, core_exponent), scale_to(found.farthest_stray, stray_exponent));
    }

    bvh::Header header(std::size_t leaf_word) const {
        const auto scaled = [&](const std::array<float, 3>& v) {
            return std::array{v[0] * scale, v[1] * scale, v[2] * scale};
        };
        return {scale, bvh::narrow(leaf_word), scaled(low), scaled(high), mesh.leaves == bvh::Leaves::points ? 1U : 0U};
    }

    bvh::MeshView mesh;
    BufferGPU<bvh::Report> report;
    /// The core's box, and its longest side.
    std::array<float, 3> low{};
    std::array<float, 3> high{};
    float extent = 0;
    float scale = 1;
    /// The points that are not finite.
    std::size_t missing = 0;
};

Bvh::Bvh(const Context& context, const BufferView<const float>& vertices,
         const BufferView<const std::uint32_t>& triangles)
    : Bvh(Survey(context, {vertices, triangles, bvh::Leaves::triangles})) {}

Bvh::Bvh(const Context& context, const BufferView<const float>& points)
    : Bvh(Survey(context,
                 {points, BufferGPU<std::uint32_t>(context, 0, {.element_size = 3}).view(), bvh::Leaves::points})) {}

Bvh::Bvh(Survey survey)
    : tree_(survey.report.context(), 0, {.name = "tree"}), order_(context()),
      holds_points_(survey.mesh.leaves == bvh::Leaves::points) {
    bvh::Outline outline = bvh::make_outline(survey.mesh, survey.missing, survey.report);
    order_ = std::move(outline.order);
    level_sizes_ = std::move(outline.level_sizes);

    const bvh::Shape shape = bvh::Shape::of(context(), survey.mesh.leaves);
    tree_.resize(first_leaf_word(shape, level_sizes_) + order_.count() * shape.triangle_words + spare_tree_words,
                 uninitialized);
    fit(survey, outline.links);
}

void Bvh::refit(const BufferView<const float>& vertices, const BufferView<const std::uint32_t>& triangles) {
    if (holds_points_) {
        throw ArgumentError("a tree of points cannot be refitted: build a new one");
    }
    const Survey survey(context(), {vertices, triangles, bvh::Leaves::triangles});
    if (triangles.count() != triangle_count()) {
        throw ArgumentError(
            fmt::format("a tree of {} triangles cannot be refitted to {}", triangle_count(), triangles.count()));
    }
    fit(survey, BufferGPU<std::uint32_t>(context()));
}

void Bvh::fit(const Survey& survey, const BufferGPU<std::uint32_t>& links) {
    const Context owner = context();
    const auto& [vertices, triangles, leaves] = survey.mesh;
    const auto& program = bvh::program_for<bvh::BuildProgram>(owner, leaves);
    const bvh::Shape shape = bvh::Shape::of(owner, leaves);
    const std::uint32_t count = bvh::narrow(order_.count());

    using HeaderWords = std::array<float, sizeof(bvh::Header) / sizeof(float)>;
    const auto header = std::bit_cast<HeaderWords>(survey.header(first_leaf_word(shape, level_sizes_)));
    tree_.view(0, header.size()).upload(header);
    extent_ = survey.extent;

    if (program.place_triangles) {
        (*program.place_triangles)(bvh::shared_range(owner, count), vertices, triangles, order_, count, tree_);
    }
    std::uint32_t first = bvh::narrow(total_nodes(level_sizes_));
    for (std::size_t level = level_sizes_.size(); level > 0; --level) {
        const std::uint32_t size = level_sizes_[level - 1];
        first -= size;
        program.fit_level(bvh::shared_range(owner, size * shape.width), vertices, triangles, order_, count, links,
                          first, size, tree_);
    }
}

} // namespace clbuf::mesh
