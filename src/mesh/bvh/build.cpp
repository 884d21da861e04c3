#include "checks.hpp"
#include "outline.hpp"
#include "programs.hpp"

#include <clbuf/mesh/bvh.hpp>

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace clbuf::mesh {
namespace {

/// Vector loads and prefetches run this far past the last leaf.
constexpr std::size_t spare_tree_words = 256;

struct Survey {
    BufferGPU<std::uint32_t> findings;
    /// The longest side of the bounding box.
    float extent = 0;
};

/// Undoes rank_of in cl/mesh/bvh/morton.cl.
float of_rank(std::uint32_t rank) {
    constexpr std::uint32_t sign = 0x80000000;
    return std::bit_cast<float>((rank & sign) != 0 ? rank ^ sign : ~rank);
}

/// Checks a mesh and finds its bounds. Waits for the device.
Survey survey_mesh(const Context& context, const bvh::MeshView& mesh) {
    bvh::check_triples(context, mesh.vertices, "vertices");
    bvh::check_triples(context, mesh.triangles, "triangles", Bvh::max_triangles);
    const std::size_t count = mesh.triangles.count();

    Survey survey{BufferGPU<std::uint32_t>(context, bvh::report::words)};
    context.cached<bvh::CoreProgram>().bound_triangles(bvh::shared_range(context, count), with_offset(mesh.vertices),
                                                       mesh.vertices.count(), with_offset(mesh.triangles), count,
                                                       survey.findings);
    std::array<std::uint32_t, bvh::report::words> found{};
    survey.findings.download(found);
    if (found[bvh::report::fault] != 0) {
        bvh::throw_bad_triangle(mesh.vertices, mesh.triangles, ~found[bvh::report::fault]);
    }
    for (std::size_t axis = 0; axis < 3 && count > 0; ++axis) {
        survey.extent = std::max(survey.extent, of_rank(found[axis]) + of_rank(found[axis + 3]));
    }
    return survey;
}

std::size_t total_nodes(const std::vector<std::uint32_t>& level_sizes) {
    return std::accumulate(level_sizes.begin(), level_sizes.end(), std::size_t{0});
}

} // namespace

Bvh::Bvh(const Context& context, const BufferView<const float>& vertices,
         const BufferView<const std::uint32_t>& triangles)
    : tree_(context, 0, {.name = "tree"}), order_(context) {
    const bvh::MeshView mesh{vertices, triangles};
    Survey survey = survey_mesh(context, mesh);
    bvh::Outline outline = bvh::make_outline(mesh, survey.findings);
    order_ = std::move(outline.order);
    level_sizes_ = std::move(outline.level_sizes);
    extent_ = survey.extent;

    const bvh::Shape shape = bvh::Shape::of(context);
    const std::size_t nodes = total_nodes(level_sizes_);
    tree_.resize(bvh::Shape::header_words + nodes * shape.width * bvh::Shape::node_rows +
                     triangles.count() * shape.triangle_words + spare_tree_words,
                 uninitialized);
    context.cached<bvh::CoreProgram>().place_links(bvh::shared_range(context, nodes * shape.width), outline.links,
                                                   nodes, tree_);
    fit(vertices, triangles, survey.findings);
}

void Bvh::refit(const BufferView<const float>& vertices, const BufferView<const std::uint32_t>& triangles) {
    const Survey survey = survey_mesh(context(), {vertices, triangles});
    if (triangles.count() != triangle_count()) {
        throw ArgumentError(
            fmt::format("a tree of {} triangles cannot be refitted to {}", triangle_count(), triangles.count()));
    }
    fit(vertices, triangles, survey.findings);
    extent_ = survey.extent;
}

void Bvh::fit(const BufferView<const float>& vertices, const BufferView<const std::uint32_t>& triangles,
              const BufferGPU<std::uint32_t>& findings) {
    const Context owner = context();
    const bvh::CoreProgram& program = owner.cached<bvh::CoreProgram>();
    const std::size_t width = bvh::Shape::of(owner).width;
    if (!bvh::is_cpu(owner)) {
        program.place_triangles(bvh::shared_range(owner, order_.count()), with_offset(vertices), with_offset(triangles),
                                order_, order_.count(), findings, tree_);
    }
    std::size_t first = total_nodes(level_sizes_);
    for (std::size_t level = level_sizes_.size(); level > 0; --level) {
        const std::size_t size = level_sizes_[level - 1];
        first -= size;
        program.fit_level(bvh::shared_range(owner, size * width), with_offset(vertices), with_offset(triangles), order_,
                          order_.count(), findings, first, size, tree_);
    }
}

} // namespace clbuf::mesh
