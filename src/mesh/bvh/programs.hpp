#pragma once

#include "report.hpp"

#include <clbuf/mesh/bvh.hpp>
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

/// What a tree holds. The builder takes a point for a triangle whose corners all lie there.
enum class Leaves { triangles, points };

/// The form of a tree, which suits the kind of device. cl/mesh/bvh/layout.cl describes the layout.
struct Shape {
    std::size_t width;     ///< Children of a node.
    std::size_t leaf_size; ///< The most triangles in a leaf.
    std::size_t twig_size; ///< The most triangles that a node of leaves alone is expected to hold.
    std::size_t max_levels;

    std::size_t triangle_words; ///< For each triangle, or each point.

    static constexpr std::size_t header_words = 32;
    static constexpr std::size_t node_rows = 12;
    /// More triangles than this with one key are sorted again, in a finer grid.
    static constexpr std::size_t crowd = 64;

    static Shape of(const Context& context, Leaves leaves = Leaves::triangles);
};

/// The range for a kernel that loops with FOR_SHARE over about `count` items.
Range shared_range(const Context& context, std::size_t count);

/// The range for a kernel that calls run_batch.
Range batch_range(const Context& context, std::size_t count);

/// Whether sorting a batch of queries saves more time than it takes.
bool sorting_pays(const Context& context, std::size_t query_count, std::size_t triangle_count);

/// Builds a file of cl/mesh for one kind of tree.
Module load_program(const Context& context, std::string_view file, Leaves leaves, ModuleOptions options = {});

// Each program is built on first use, through Context::cached.

/// A `Program` that is made from the context and a constant.
template <class Program, auto constant>
struct Variant : Program {
    explicit Variant(const Context& context) : Program(context, constant) {}
};

template <class Program>
const Program& program_for(const Context& context, Leaves leaves) {
    if (leaves == Leaves::points) {
        return context.cached<Variant<Program, Leaves::points>>();
    }
    return context.cached<Variant<Program, Leaves::triangles>>();
}

/// The `Program` with the least power of two, from `room` on, as its BVH_MAX_NEAREST that holds `k` points.
template <class Program, std::size_t room = 16>
const Program& program_for(const Context& context, std::size_t k) {
    if constexpr (room < Bvh::max_nearest) {
        if (k > room) {
            return program_for<Program, 2 * room>(context, k);
        }
    }
    return context.cached<Variant<Program, room>>();
}

/// Builds a file of cl/mesh whose queries may ask for `room` nearest points.
Module load_nearest_program(const Context& context, std::string_view file, std::size_t room);

using Index = std::uint32_t;
using Coordinates = InPlace<const float>;
using Triangles = InPlace<const Index>;
/// Memory that a kernel reads, and memory that it writes.
template <class T>
using In = BufferView<const T>;
template <class T>
using Out = BufferView<T>;

struct BuildProgram {
    BuildProgram(const Context& context, Leaves leaves);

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
    RefineProgram(const Context& context, Leaves leaves);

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
    ClosestProgram(const Context& context, Leaves leaves);

    Module module;
    TypedKernel<In<float>, Coordinates, In<Index>, Index, float, Out<Hit>> closest_points{module, "closest_points"};
};

struct NearestProgram {
    NearestProgram(const Context& context, std::size_t room);

    Module module;
    TypedKernel<In<float>, Coordinates, In<Index>, Index, Index, float, Out<NearPoint>> nearest_points{
        module, "nearest_points"};
};

struct WithinProgram {
    explicit WithinProgram(const Context& context);

    Module module;
    TypedKernel<In<float>, Coordinates, In<Index>, Index, float, Out<NearPoint>, Out<std::uint64_t>> points_within{
        module, "points_within"};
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

/// `Found` is a Hit or a NearPoint.
template <class Found>
struct SortHitsProgram {
    explicit SortHitsProgram(const Context& context)
        : module(load_program(context, "mesh/bvh/sort_hits.cl",
                              std::same_as<Found, Hit> ? Leaves::triangles : Leaves::points)) {}

    Module module;
    TypedKernel<In<std::uint64_t>, Index, Out<Found>> sort_hits{module, "sort_hits"};
};

} // namespace bvh
} // namespace clbuf::mesh
