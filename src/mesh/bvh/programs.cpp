#include "programs.hpp"

#include "../device/known_answers.hpp"

#include <clbuf/mesh/bvh.hpp>

#include <algorithm>
#include <array>
#include <string>

namespace clbuf::mesh {
namespace bvh {
namespace {

Module load_program(const Context& context, std::string_view file, ModuleOptions options = {}) {
    clbuf::detail::require_self_test(context, detail::self_test());
    options = Bvh::module_options(context, std::move(options));
    const Shape shape = Shape::of(context);
    options.defines.insert({{"BVH_LEAF_SIZE", std::to_string(shape.leaf_size)},
                            {"BVH_TWIG_SIZE", std::to_string(shape.twig_size)},
                            {"BVH_CROWD", std::to_string(Shape::crowd)}});
    return Module::load(context, kernels(), file, options);
}

/// Groups of `size` work-items, or the most allowed: one for every `items_each` of `count`, up to `most`.
Range groups(std::size_t size, std::size_t count, std::size_t items_each, std::size_t most) {
    const std::size_t items_in_group = size * items_each;
    return Range{std::min((count + items_in_group - 1) / items_in_group, most) * size}.groups_of_at_most(size);
}

} // namespace

bool is_cpu(const Context& context) {
    return context.device().type == DeviceType::cpu;
}

Shape Shape::of(const Context& context) {
    if (is_cpu(context)) {
        return {.width = 16, .leaf_size = 16, .twig_size = 160, .max_levels = 12, .triangle_words = 10};
    }
    return {.width = 4, .leaf_size = 5, .twig_size = 5, .max_levels = 24, .triangle_words = 12};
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

BuildProgram::BuildProgram(const Context& context) : module(load_program(context, "mesh/bvh/build.cl")) {
    if (!is_cpu(context)) {
        place_triangles.emplace(module, "place_triangles");
    }
}

RefineProgram::RefineProgram(const Context& context) : module(load_program(context, "mesh/bvh/refine.cl")) {}
OrderProgram::OrderProgram(const Context& context) : module(load_program(context, "mesh/bvh/order.cl")) {}
ClosestProgram::ClosestProgram(const Context& context) : module(load_program(context, "mesh/bvh/closest.cl")) {}
SortHitsProgram::SortHitsProgram(const Context& context) : module(load_program(context, "mesh/bvh/sort_hits.cl")) {}

Module load_cast_module(const Context& context, RayGoal goal) {
    constexpr std::array names{"BVH_FIRST_HIT", "BVH_ANY_HIT", "BVH_ALL_HITS"};
    return load_program(context, "mesh/bvh/cast.cl",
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
