#pragma once

#include <clbuf/module.hpp>

#include <cstddef>
#include <cstdint>

namespace clbuf::mesh {

/// The files under cl/mesh.
const Sources& kernels(); // NOLINT(readability-redundant-declaration): only in a unity build

namespace bvh {

constexpr unsigned morton_bits = 30;

bool is_cpu(const Context& context);

/// The form of a tree, which suits the kind of device. cl/mesh/bvh/layout.cl describes the layout.
struct Shape {
    std::size_t width;     ///< Children of a node.
    std::size_t leaf_size; ///< The most triangles in a leaf.
    std::size_t twig_size; ///< The most triangles that a node of leaves alone is expected to hold.
    std::size_t max_levels;

    std::size_t triangle_words;

    static constexpr std::size_t header_words = 32;
    static constexpr std::size_t node_rows = 12;
    /// More triangles than this with one key are sorted again, in a finer grid.
    static constexpr std::size_t crowd = 64;

    static Shape of(const Context& context);
};

/// Where the build kernels leave their findings, in an array of words that begins with the mesh's bounds.
namespace report {
constexpr std::size_t bounds_words = 6;
constexpr std::size_t fault = 6;
constexpr std::size_t crowded = 7;
constexpr std::size_t level_sizes = 8;
constexpr std::size_t words = 40;
} // namespace report

/// The range for a kernel that loops with FOR_SHARE over about `count` items.
Range shared_range(const Context& context, std::size_t count);

/// The range for a kernel that calls run_batch.
Range batch_range(const Context& context, std::size_t count);

/// Whether sorting a batch of queries saves more time than it takes.
bool sorting_pays(const Context& context, std::size_t query_count, std::size_t triangle_count);

// Each program is built on first use, through Context::cached.

struct CoreProgram {
    explicit CoreProgram(const Context& context);

    Module module;
    Kernel bound_triangles = module.kernel("bound_triangles");
    Kernel encode_triangles = module.kernel("encode_triangles");
    Kernel split_level = module.kernel("split_level");
    Kernel place_links = module.kernel("place_links");
    Kernel place_triangles = module.kernel("place_triangles");
    Kernel fit_level = module.kernel("fit_level");
    Kernel bound_queries = module.kernel("bound_queries");
    Kernel encode_queries = module.kernel("encode_queries");
    Kernel closest_points = module.kernel("closest_points");
};

struct CastProgram {
    explicit CastProgram(const Context& context);

    Module module;
    Kernel first_hits = module.kernel("first_hits");
    Kernel any_hits = module.kernel("any_hits");
    Kernel all_hits = module.kernel("all_hits");
    Kernel sort_hits = module.kernel("sort_hits");
};

struct RefineProgram {
    explicit RefineProgram(const Context& context);

    Module module;
    Kernel bound_crowds = module.kernel("bound_crowds");
    Kernel encode_crowds = module.kernel("encode_crowds");
    Kernel append_row = module.kernel("append_row");
};

} // namespace bvh
} // namespace clbuf::mesh
