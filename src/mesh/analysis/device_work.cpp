#include "device_work.hpp"

#include "../bvh/programs.hpp"

#include <algorithm>

namespace clbuf::mesh::detail {

AnalysisKernels::AnalysisKernels(const Context& context)
    : module(Module::load(context, kernels(), "mesh/analysis/all.cl")) {}

std::size_t points_per_pass(const Context& context) {
    // A point, its hit, its result and its share of a sort take about half of this. The rest is the pool's slack.
    constexpr std::size_t bytes_per_point = 192;
    const std::size_t in_use = std::min(context.stats().bytes_in_use, context.memory_budget());
    const std::size_t most = bvh::is_cpu(context) ? 1 << 20 : 1 << 23;
    return std::clamp<std::size_t>((context.memory_budget() - in_use) / bytes_per_point, 256, most);
}

} // namespace clbuf::mesh::detail
