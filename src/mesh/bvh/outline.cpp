#include "outline.hpp"

#include "programs.hpp"

#include <clbuf/algorithm.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

namespace clbuf::mesh::bvh {
namespace {

constexpr std::size_t max_key_rows = 6;

/// `value` times `factor` to the power of `times`, or `most` if that is less.
std::size_t grown(std::size_t value, std::size_t factor, std::size_t times, std::size_t most) {
    for (; times > 0 && value < most; --times) {
        value *= factor;
    }
    return std::min(value, most);
}

/// Nodes of leaves alone hold more than a leaf each, and outnumber the nodes with several nodes below them. Any other
/// node is full of leaves or holds more than a twig.
std::size_t most_nodes(const Shape& shape, std::size_t count) {
    const std::size_t over_twigs = shape.twig_size > shape.leaf_size ? count / shape.twig_size : 0;
    return std::max(2 * count / (shape.leaf_size + 1), count / (shape.width - 1)) + over_twigs + 2;
}

/// Makes the outline's links and level sizes, and returns the size of the largest crowd, or zero.
std::size_t split(const BufferGPU<std::uint32_t>& codes, std::size_t rows, Outline& outline,
                  BufferGPU<std::uint32_t>& findings) {
    const Context context = codes.context();
    const Shape shape = Shape::of(context);
    const Kernel& split_level = context.cached<CoreProgram>().split_level;
    const std::size_t count = outline.order.count();

    // Only the device knows when the last level is reached, so the likely number is launched before asking.
    const std::size_t full_levels = std::bit_width(count / shape.leaf_size) / std::countr_zero(shape.width);
    const std::size_t likely_levels = full_levels * 5 / 4 + 3;
    std::array<std::uint32_t, report::words> found{};
    std::size_t level = 0;
    do {
        for (const std::size_t end = std::min(std::max(likely_levels, level + 3), shape.max_levels); level < end;
             ++level) {
            const std::size_t nodes = grown(1, shape.width, level, count / shape.leaf_size + 1);
            const std::size_t room = grown(shape.leaf_size, shape.width, shape.max_levels - 1 - level, count);
            split_level(shared_range(context, nodes * shape.width), codes, rows, count, level, room, outline.links,
                        findings);
        }
        findings.download(found);
    } while (found[report::level_sizes + level] != 0);

    found[report::level_sizes] = 1;
    const auto sizes = found.begin() + report::level_sizes;
    outline.level_sizes.assign(sizes, std::find(sizes, found.end(), 0U));
    return found[report::crowded];
}

/// Sorts each crowd by a finer code, which becomes the next row of `codes`.
void refine(const MeshView& mesh, BufferGPU<std::uint32_t>& codes, std::size_t rows, BufferGPU<std::uint32_t>& order) {
    const Context context = codes.context();
    const RefineProgram& program = context.cached<RefineProgram>();
    const std::size_t count = order.count();
    const Range range = shared_range(context, count);
    const WithOffset vertices = with_offset(mesh.vertices);
    const WithOffset triangles = with_offset(mesh.triangles);

    BufferGPU<std::uint32_t> bounds(context, (count / Shape::crowd + 1) * report::bounds_words);
    BufferGPU<std::uint64_t> keys(context, count, uninitialized, {.name = "tree's fine keys"});
    program.bound_crowds(range, vertices, triangles, order, codes, rows, count, bounds);
    program.encode_crowds(range, vertices, triangles, order, codes, rows, count, bounds, keys);
    sort_by_key(keys, order);
    codes.resize((rows + 1) * count);
    program.append_row(range, keys, rows, count, codes);
}

} // namespace

Outline make_outline(const MeshView& mesh, BufferGPU<std::uint32_t>& findings) {
    const Context context = findings.context();
    const Shape shape = Shape::of(context);
    const std::size_t count = mesh.triangles.count();

    Outline outline{{context, count, uninitialized, {.name = "tree's order"}},
                    {context, most_nodes(shape, count) * shape.width, uninitialized, {.name = "tree's links"}}};
    BufferGPU<std::uint32_t> codes(context, count, uninitialized, {.name = "tree's keys"});
    context.cached<CoreProgram>().encode_triangles(shared_range(context, count), with_offset(mesh.vertices),
                                                   with_offset(mesh.triangles), count, findings, codes, outline.order);
    sort_by_key(codes, outline.order, {.end_bit = morton_bits});

    // A crowd that does not shrink is of triangles with one centre.
    std::size_t last_crowd = std::numeric_limits<std::size_t>::max();
    for (std::size_t rows = 1;; ++rows) {
        const std::size_t crowd = split(codes, rows, outline, findings);
        if (crowd == 0 || crowd == last_crowd || rows == max_key_rows) {
            return outline;
        }
        last_crowd = crowd;
        refine(mesh, codes, rows, outline.order);
        findings.view(report::crowded, report::words - report::crowded).fill(0);
    }
}

} // namespace clbuf::mesh::bvh
