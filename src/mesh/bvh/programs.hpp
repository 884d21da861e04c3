#pragma once

#include "report.hpp"

#include <clbuf/mesh/hit.hpp>
#include <clbuf/typed_kernel.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace clbuf::mesh {

/// The files under cl/mesh.
const Sources& kernels(); // NOLINT(readability-redundant-declaration): only in a unity build

namespace bvh {

constexpr unsigned morton_bits = 30;

/// A count that has been checked against the limits of Bvh, for a kernel's `uint`.
inline std::uint32_t narrow(std::size_t count) {
    return static_cast<std::uint32_t>(count);
}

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

/// The range for a kernel that loops with FOR_SHARE over about `count` items.
Range shared_range(const Context& context, std::size_t count);

/// The range for a kernel that calls run_batch.
Range batch_range(const Context& context, std::size_t count);

/// Whether sorting a batch of queries saves more time than it takes.
bool sorting_pays(const Context& context, std::size_t query_count, std::size_t triangle_count);

// Each program is built on first use, through Context::cached.

using Index = std::uint32_t;
using Coordinates = InPlace<const float>;
using Triangles = InPlace<const Index>;
/// Memory that a kernel reads, and memory that it writes.
template <class T>
using In = BufferView<const T>;
template <class T>
using Out = BufferView<T>;

struct BuildProgram {
    explicit BuildProgram(const Context& context);

    Module module;
    TypedKernel<Coordinates, std::uint64_t, Triangles, Index, Out<Report>> bound_triangles{module, "bound_triangles"};
    TypedKernel<Coordinates, Triangles, Index, In<Report>, Out<Index>, Out<Index>> encode_triangles{module,
                                                                                                    "encode_triangles"};
    TypedKernel<In<Index>, Index, Index, Index, Index, Out<Index>, Out<Report>> split_level{module, "split_level"};
    TypedKernel<Coordinates, Triangles, In<Index>, Index, In<Index>, Index, Index, Out<float>> fit_level{module,
                                                                                                         "fit_level"};
    /// Only a GPU has this step.
    std::optional<TypedKernel<Coordinates, Triangles, In<Index>, Index, Out<float>>> place_triangles;
};

struct RefineProgram {
    explicit RefineProgram(const Context& context);

    template <class... Rest>
    using OnCrowds =
        TypedKernel<Coordinates, Triangles, In<Report>, In<Index>, In<Index>, Index, Index, Index, Index, Rest...>;

    Module module;
    OnCrowds<Out<AtomicBox>> bound_crowds{module, "bound_crowds"};
    OnCrowds<In<AtomicBox>, Out<std::uint64_t>> encode_crowds{module, "encode_crowds"};
    TypedKernel<In<std::uint64_t>, Index, InPlace<Index>> append_row{module, "append_row"};
};

struct OrderProgram {
    explicit OrderProgram(const Context& context);

    Module module;
    TypedKernel<Coordinates, Coordinates, float, Index, Out<AtomicBox>> bound_queries{module, "bound_queries"};
    TypedKernel<Coordinates, Coordinates, float, Index, In<AtomicBox>, Out<Index>, Out<Index>> encode_queries{
        module, "encode_queries"};
};

struct ClosestProgram {
    explicit ClosestProgram(const Context& context);

    Module module;
    TypedKernel<In<float>, Coordinates, In<Index>, Index, float, Out<Hit>> closest_points{module, "closest_points"};
};

enum class RayGoal { first_hit, any_hit, all_hits };

using CastKernel =
    TypedKernel<In<float>, Coordinates, Coordinates, In<Index>, Index, float, float, Out<Hit>, Out<std::uint64_t>>;

Module load_cast_module(const Context& context, RayGoal goal);

template <RayGoal goal>
struct CastProgram {
    explicit CastProgram(const Context& context) : module(load_cast_module(context, goal)) {}

    Module module;
    CastKernel cast_rays{module, "cast_rays"};
};

struct SortHitsProgram {
    explicit SortHitsProgram(const Context& context);

    Module module;
    TypedKernel<In<std::uint64_t>, Index, Out<Hit>> sort_hits{module, "sort_hits"};
};

} // namespace bvh
} // namespace clbuf::mesh
