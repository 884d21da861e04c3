#include "outline.hpp"

#include "programs.hpp"

#include <clbuf/algorithm.hpp>

#include <algorithm>
#include <bit>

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

/// Makes the outline's links and level sizes, and returns the report with the crowds that were met.
Report split(Leaves leaves, const BufferGPU<Index>& codes, Index rows, Outline& outline, BufferGPU<Report>& report) {
    const Context context = codes.context();
    const Shape shape = Shape::of(context, leaves);
    const auto& program = program_for<BuildProgram>(context, leaves);
    const std::size_t count = outline.order.count();

    // Only the device knows when the last level is reached, so the likely number is launched before asking.
    const std::size_t full_levels = std::bit_width(count / shape.leaf_size) / std::countr_zero(shape.width);
    const std::size_t likely_levels = full_levels * 5 / 4 + 3;
    Report found{};
    std::size_t level = 0;
    do {
        for (const std::size_t end = std::min(std::max(likely_levels, level + 3), shape.max_levels); level < end;
             ++level) {
            const std::size_t nodes = grown(1, shape.width, level, count / shape.leaf_size + 1);
            const std::size_t room = grown(shape.leaf_size, shape.width, shape.max_levels - 1 - level, count);
            program.split_level(shared_range(context, nodes * shape.width), codes, rows, narrow(count), narrow(level),
                                narrow(room), outline.links, report);
        }
        found = report.download().front();
    } while (found.level_sizes.at(level) != 0);

    found.level_sizes[0] = 1;
    outline.level_sizes.assign(found.level_sizes.begin(), std::ranges::find(found.level_sizes, 0U));
    return found;
}

/// A query in a crowd tests all of it. That matters once it adds several leaves to the mean query.
bool crowds_matter(const Report& found, std::size_t count) {
    const std::uint64_t largest = found.largest_crowd;
    return found.crowding > count / 4 || largest * largest > Shape::crowd * count;
}

/// Sorts each crowd by a finer code, which becomes the next row of `codes`.
void refine(const MeshView& mesh, const Report& found, const BufferGPU<Report>& report, BufferGPU<Index>& codes,
            Index rows, BufferGPU<Index>& order) {
    const Context context = codes.context();
    const auto& program = program_for<RefineProgram>(context, mesh.leaves);
    const Index total = narrow(order.count());
    const Index first = ~found.inverted_crowds_begin;
    const Index count = found.crowds_end - first;
    const Range range = shared_range(context, count);

    BufferGPU<AtomicBox> boxes(context, count / Shape::crowd + 1);
    BufferGPU<std::uint64_t> keys(context, count, uninitialized, {.name = "tree's fine keys"});
    program.bound_crowds(range, mesh.vertices, mesh.triangles, report, order, codes, rows, total, first, count, boxes);
    program.encode_crowds(range, mesh.vertices, mesh.triangles, report, order, codes, rows, total, first, count, boxes,
                          keys);
    sort_by_key(keys, order.view(first, count),
                {.end_bit = morton_bits + static_cast<unsigned>(std::bit_width(count))});
    codes.resize(codes.count() + total);
    program.append_row(range, keys, count, codes.view(codes.count() - total + first, count));
}

} // namespace

Outline make_outline(const MeshView& mesh, std::size_t missing, BufferGPU<Report>& report) {
    const Context context = report.context();
    const Shape shape = Shape::of(context, mesh.leaves);
    const std::size_t count = mesh.count();

    Outline outline{{context, count, uninitialized, {.name = "tree's order"}},
                    {context, most_nodes(shape, count) * shape.width, uninitialized, {.name = "tree's links"}}};
    BufferGPU<Index> codes(context, count, uninitialized, {.name = "tree's keys"});
    program_for<BuildProgram>(context, mesh.leaves)
        .encode_triangles(shared_range(context, count), mesh.vertices, mesh.triangles, narrow(count), report, codes,
                          outline.order);
    sort_by_key(codes, outline.order);
    codes.resize(count - missing);
    outline.order.resize(count - missing);

    // Crowds that do not thin out are of triangles in one place.
    Index last_crowding = 0;
    for (Index rows = 1;; ++rows) {
        const Report found = split(mesh.leaves, codes, rows, outline, report);
        if (!crowds_matter(found, count - missing) || found.crowding == last_crowding || rows == max_key_rows) {
            return outline;
        }
        last_crowding = found.crowding;
        refine(mesh, found, report, codes, rows, outline.order);
        report.upload({Report{.core = found.core}});
    }
}

} // namespace clbuf::mesh::bvh
