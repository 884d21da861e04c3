#include "algorithm/reduce_program.hpp"

#include "algorithm/checks.hpp"

#include <clbuf/algorithm.hpp>

#include <spdlog/fmt/fmt.h>

#include <bit>
#include <utility>

namespace clbuf::detail {
namespace {

/// The error term of a compensated sum has rounding errors of its own, which this keeps negligible.
constexpr std::size_t most_values_per_lane = 4096;

/// OpenCL C's lowest and highest value of a Number.
std::pair<std::string, std::string> limits_of(Scalar scalar) {
    switch (scalar) {
    case Scalar::int32:
        return {"INT_MIN", "INT_MAX"};
    case Scalar::uint32:
        return {"0", "UINT_MAX"};
    case Scalar::int64:
        return {"LONG_MIN", "LONG_MAX"};
    case Scalar::uint64:
        return {"0", "ULONG_MAX"};
    default:
        return {"-INFINITY", "INFINITY"};
    }
}

Defines operator_defines(Fold fold, const ValueType& type) {
    const auto [lowest, highest] = limits_of(type.scalar);
    switch (fold) {
    case Fold::sum:
        return type.is_floating_point() ? Defines{{"FLOAT_SUM", "1"}}
                                        : Defines{{"COMBINE", "SUM_OF"}, {"IDENTITY", "0"}};
    case Fold::min:
        return {{"COMBINE", "SMALLER_OF"}, {"IDENTITY", highest}};
    case Fold::max:
        return {{"COMBINE", "LARGER_OF"}, {"IDENTITY", lowest}};
    case Fold::bounds:
        return {{"BOUNDS", "1"}, {"LOWEST", lowest}, {"HIGHEST", highest}};
    case Fold::min_element:
        return {{"BEATS", "<"}, {"IDENTITY", highest}};
    default:
        return {{"BEATS", ">"}, {"IDENTITY", lowest}};
    }
}

/// A sum's program holds the scan as well, which starts with the same kernel.
Module build_reduction(const Context& context, Fold fold, Scalar scalar) {
    Defines defines = fold_defines(context, fold, scalar);
    if (fold != Fold::sum) {
        return build_primitive(context, "reduce.cl", std::move(defines));
    }
    const Tuning& tuning = tuning_for(context);
    defines.insert({{"RUN", std::to_string(tuning.scan_run(ValueType::of(scalar).size))},
                    {"LOOK_BACK", tuning.looks_back ? "1" : "0"}});
    return build_primitive(context, "scan.cl", std::move(defines));
}

/// Room for any built-in operator's Total.
constexpr std::size_t largest_built_in_total = sizeof(Extremum<double>);

} // namespace

Defines fold_defines(const Context& context, Fold fold, Scalar scalar) {
    const ValueType type = ValueType::of(scalar);
    Defines defines = operator_defines(fold, type);
    const Tuning& tuning = tuning_for(context);
    defines.insert({{"T", type.name()},
                    {"LANES", std::to_string(tuning.lanes)},
                    {"READ_AHEAD", std::to_string(tuning.read_ahead)}});
    return defines;
}

Chunks ChunkReducer::split(const RawView& values, std::size_t width) const {
    const Context context = values.context();
    const Tuning& tuning = tuning_for(context);
    const std::size_t step = std::max(lanes - lanes % width, width);
    const Chunks even = Chunks::of(values.value_count(), context.device(), tuning.reduce, step * tuning.batch);
    return Chunks::of(values.value_count(), std::min(even.size, step * most_values_per_lane), step);
}

Range ChunkReducer::range(std::size_t groups, std::size_t width) const {
    return Chunks{.count = groups}.range(group, divide_up(width, lanes));
}

BufferGPU<std::uint64_t> ChunkReducer::operator()(const RawView& values, std::size_t width, Chunks chunks) const {
    BufferGPU<std::uint64_t> totals(values.context(), divide_up(chunks.count * width * total_size, 8), uninitialized,
                                    {.name = "chunk totals"});
    kernel(range(chunks.count, width), with_offset(values), values.value_count(), width, chunks.size, totals);
    return totals;
}

ReduceProgram::ReduceProgram(const Context& context, Fold fold, Scalar scalar)
    : ReduceProgram(build_reduction(context, fold, scalar), tuning_for(context).group, tuning_for(context).lanes,
                    largest_built_in_total) {}

ReduceProgram::ReduceProgram(const Module& built, std::size_t group, std::size_t lanes, std::size_t total_size)
    : module(built), reduce_chunks{built.kernel("reduce_chunks"), group, lanes, total_size},
      reduce_totals(built.kernel("reduce_totals")), reduce_values(built.kernel("reduce_values")) {}

Reducer::Reducer(const Context& context, ValueType type, std::string_view file, const OperatorOptions& options) {
    const Checks check{"ReduceOperator"};
    if (options.combine.empty() || options.identity.empty()) {
        check.refuse("the options must give both `combine` and `identity`");
    }
    if (options.type.empty() && type.is_struct()) {
        check.refuse(fmt::format("the options must give the `type` that '{}' uses for the {}", file, type.name()));
    }
    const Tuning& tuning = tuning_for(context);
    const std::size_t lanes = std::min(tuning.lanes, std::bit_floor(context.device().local_memory / 2 / type.size));
    if (lanes == 0) {
        check.refuse(fmt::format("a {} does not fit in the device's local memory", type.name()));
    }
    const std::size_t group = std::min(tuning.group, lanes);

    // The macros come after the user's file, so that they cannot change it.
    std::string text = fmt::format("#include \"{}\"\n", file);
    for (const auto& [name, value] : Defines{{"T", options.type.empty() ? type.name() : options.type},
                                             {"COMBINE", options.combine},
                                             {"IDENTITY", options.identity},
                                             {"GROUP", std::to_string(group)},
                                             {"LANES", std::to_string(lanes)},
                                             {"READ_AHEAD", std::to_string(tuning.read_ahead)},
                                             {"BATCH", std::to_string(tuning.batch)}}) {
        text += fmt::format("#undef {0}\n#define {0} {1}\n", name, value);
    }
    text += "#include \"algorithm/reduce.cl\"\n";
    ModuleOptions module_options = options.module;
    module_options.sources.push_back(algorithm_kernels());
    module_options.include_folders.insert(module_options.include_folders.begin(), ".");
    custom =
        std::make_shared<ReduceProgram>(Module::from_source(context, text, module_options), group, lanes, type.size);
}

} // namespace clbuf::detail
