#include "programs.hpp"

#include "../device/known_answers.hpp"

#include <clbuf/mesh/bvh.hpp>

#include <algorithm>
#include <array>
#include <string>

namespace clbuf::mesh {
namespace bvh {
namespace {

/// Groups of `size` work-items, or the most allowed: one for every `items_each` of `count`, up to `most`.
Range groups(std::size_t size, std::size_t count, std::size_t items_each, std::size_t most) {
    const std::size_t items_in_group = size * items_each;
    return Range{std::min((count + items_in_group - 1) / items_in_group, most) * size}.groups_of_at_most(size);
}

} // namespace

bool is_cpu(const Context& context) {
    return context.device().type == DeviceType::cpu;
}

Shape Shape::of(const Context& context, Leaves leaves) {
    const bool of_points = leaves == Leaves::points;
    if (is_cpu(context)) {
        return {
            .width = 16, .leaf_size = 16, .twig_size = 160, .max_levels = 12, .triangle_words = of_points ? 4U : 10U};
    }
    const std::size_t leaf_size = of_points ? 8 : 5;
    return {.width = 4,
            .leaf_size = leaf_size,
            .twig_size = leaf_size,
            .max_levels = 24,
            .triangle_words = of_points ? 4U : 12U};
}

Range shared_range(const Context& context, std::size_t count) {
    const std::size_t units = context.device().compute_units;
    return is_cpu(context) ? groups(1, count, 64, 16 * units) : groups(256, count, 1, 8 * units);
}

Range batch_range(const Context& context, std::size_t count) {
    return is_cpu(context) ? groups(1, count, 512, count) : groups(64, count, 1, count);
}

bool sorting_pays(const Context& context, std::size_t query_count, std::size_t triangle_count) {
    // A CPU gains once the tree outgrows its cache. A GPU gains once the queries outnumber its resident threads.
    return is_cpu(context) ? triangle_count > 400'000 && query_count > 4096 : query_count > 200'000;
}

Module load_program(const Context& context, std::string_view file, Leaves leaves, ModuleOptions options) {
    clbuf::detail::require_self_test(context, detail::self_test());
    options = Bvh::module_options(context, std::move(options));
    const Shape shape = Shape::of(context, leaves);
    options.defines.insert({{"BVH_OF_POINTS", leaves == Leaves::points ? "1" : "0"},
                            {"BVH_LEAF_SIZE", std::to_string(shape.leaf_size)},
                            {"BVH_TWIG_SIZE", std::to_string(shape.twig_size)},
                            {"BVH_CROWD", std::to_string(Shape::crowd)}});
    return Module::load(context, kernels(), file, options);
}

Module load_nearest_program(const Context& context, std::string_view file, std::size_t room) {
    return load_program(context, file, Leaves::points, {.defines = {{"BVH_MAX_NEAREST", std::to_string(room)}}});
}

BuildProgram::BuildProgram(const Context& context, Leaves leaves)
    : module(load_program(context, "mesh/bvh/build.cl", leaves)) {
    if (!is_cpu(context)) {
        place_triangles.emplace(module, "place_triangles");
    }
}

RefineProgram::RefineProgram(const Context& context, Leaves leaves)
    : module(load_program(context, "mesh/bvh/refine.cl", leaves)) {}

OrderProgram::OrderProgram(const Context& context)
    : module(load_program(context, "mesh/bvh/order.cl", Leaves::triangles)) {}

ClosestProgram::ClosestProgram(const Context& context, Leaves leaves)
    : module(load_program(context, "mesh/bvh/closest.cl", leaves)) {}

NearestProgram::NearestProgram(const Context& context, std::size_t room)
    : module(load_nearest_program(context, "mesh/bvh/nearest.cl", room)) {}

WithinProgram::WithinProgram(const Context& context)
    : module(load_program(context, "mesh/bvh/within.cl", Leaves::points)) {}

Module load_cast_module(const Context& context, RayGoal goal) {
    constexpr std::array names{"BVH_FIRST_HIT", "BVH_ANY_HIT", "BVH_ALL_HITS"};
    return load_program(context, "mesh/bvh/cast.cl", Leaves::triangles,
                        {.defines = {{"BVH_GOAL", names.at(static_cast<std::size_t>(goal))}}});
}

} // namespace bvh

ModuleOptions Bvh::module_options(const Context& context, ModuleOptions options) {
    const bvh::Shape shape = bvh::Shape::of(context);
    options.defines["CLBUF_BVH_WIDTH"] = std::to_string(shape.width);
    options.defines["CLBUF_BVH_MAX_LEVELS"] = std::to_string(shape.max_levels);
    options.defines["CLBUF_BVH_HEADER_WORDS"] = std::to_string(bvh::Shape::header_words);
    options.defines["CLBUF_BVH_TRIANGLE_WORDS"] = std::to_string(shape.triangle_words);
    options.sources.push_back(kernels());
    return options;
}

} // namespace clbuf::mesh
