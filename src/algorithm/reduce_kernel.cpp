#include "algorithm/reduce_kernel.hpp"
#include "os/os.hpp"

#include <clbuf/algorithm.hpp>

#include <spdlog/fmt/fmt.h>

#include <bit>

namespace clbuf::detail {
namespace {

/// The error term of a compensated sum has rounding errors of its own, which this keeps negligible.
constexpr std::size_t most_values_per_lane = 4096;

/// What one launch of the kernel does. reduce.cl has the same struct.
struct ReduceStep {
    std::uint64_t count = 0;
    std::uint64_t width = 0;
    std::uint64_t chunk_size = 0;
    std::uint32_t reads_totals = 0;
    std::uint32_t writes_totals = 0;
};

/// A group of one work-item keeps all the lanes. In any other, each work-item has one.
std::size_t lanes_of(std::size_t group, std::size_t most_lanes) {
    return group == 1 ? most_lanes : group;
}

Defines with_lanes(Defines defines, const Tuning& tuning, std::size_t group, std::size_t most_lanes) {
    defines.insert({{"GROUP", std::to_string(group)},
                    {"LANES", std::to_string(lanes_of(group, most_lanes))},
                    {"READ_AHEAD", std::to_string(tuning.read_ahead)},
                    {"BATCH", std::to_string(tuning.batch)}});
    return defines;
}

/// As many lanes as the tuning asks for, or fewer if a user's type is too large for that many in local memory.
std::size_t fitting_lanes(const Context& context, const ValueType& type) {
    const std::size_t lanes = std::bit_floor(context.device().local_memory / 2 / type.size);
    if (lanes == 0) {
        Checks{"ReduceOperator"}.refuse(fmt::format("a {} does not fit in the device's local memory", type.name()));
    }
    return std::min(lanes, tuning_for(context).lanes);
}

Module build_users_operator(const Context& context, const ValueType& type, std::string_view file,
                            const OperatorOptions& options, std::size_t group, std::size_t lanes) {
    const Checks check{"ReduceOperator"};
    if (options.combine.empty() || options.identity.empty()) {
        check.refuse("the options must give both `combine` and `identity`");
    }
    if (options.type.empty() && type.is_struct()) {
        check.refuse(fmt::format("the options must give the `type` that '{}' uses for the {}", file, type.name()));
    }
    const Defines defines{{"T", options.type.empty() ? type.name() : options.type},
                          {"COMBINE", options.combine},
                          {"IDENTITY", options.identity}};
    // The macros come after the user's file, so that they cannot change it.
    const std::filesystem::path path = os::to_path(file);
    std::string text = fmt::format("#include \"{}\"\n", path.is_absolute() ? os::name_for_driver(path) : path.string());
    for (const auto& [name, value] : with_lanes(defines, tuning_for(context), group, lanes)) {
        text += fmt::format("#undef {0}\n#define {0} {1}\n", name, value);
    }
    text += "#include \"algorithm/reduce.cl\"\n";
    ModuleOptions module_options = options.module;
    module_options.sources.push_back(algorithm_kernels());
    module_options.include_folders.insert(module_options.include_folders.begin(), ".");
    return Module::from_source(context, text, module_options);
}

} // namespace

ReduceKernel::ReduceKernel(const Context& context, const Operator& built_in)
    : ReduceKernel(context, tuning_for(context).lanes, [&](std::size_t group) {
          const Tuning& tuning = tuning_for(context);
          return build_primitive(context, "reduce.cl", group,
                                 with_lanes(built_in.defines, tuning, group, tuning.lanes));
      }) {
    operator_ = built_in;
}

ReduceKernel::ReduceKernel(const Context& context, const ValueType& type, std::string_view file,
                           const OperatorOptions& options)
    : ReduceKernel(context, fitting_lanes(context, type), [&](std::size_t group) {
          return build_users_operator(context, type, file, options, group, fitting_lanes(context, type));
      }) {}

ReduceKernel::ReduceKernel(const Context& context, std::size_t most_lanes,
                           const std::function<Module(std::size_t)>& build)
    : kernel_(build_fitted(context, std::min(tuning_for(context).group, most_lanes), build).kernel("reduce_chunks")),
      lanes_(lanes_of(kernel_.group, most_lanes)) {}

const ReduceKernel& ReduceKernel::of(const Context& context, const Operator& built_in) {
    return cached_program<ReduceKernel>(context, built_in);
}

std::pair<const ReduceKernel&, RawView> ReduceKernel::of(const RawReduceOperator& combine, const RawView& values,
                                                         const Checks& check) {
    const Operand input{"input", values};
    if (combine.custom_) {
        if (combine.type_ != values.type()) {
            check.refuse(fmt::format("the operator combines {}, but {} holds {}", combine.type_.name(),
                                     input.describe(), values.type().name()));
        }
        return {*combine.custom_, values.as_const()};
    }
    check.arithmetic(input);
    const RawView operands = operands_of(combine.built_in_, values);
    return {of(values.context(), Operator::of(combine.built_in_, operands.type())), operands};
}

Chunks ReduceKernel::split(const RawView& values, std::size_t width) const {
    const Context context = values.context();
    const Tuning& tuning = tuning_for(context);
    const std::size_t step = std::max(lanes_ - lanes_ % width, width);
    const Chunks even = Chunks::of(values.value_count(), context.device(), tuning.reduce, step * tuning.batch);
    return Chunks::of(values.value_count(), std::min(even.size, step * most_values_per_lane), step);
}

Range ReduceKernel::range(std::size_t chunk_count, std::size_t width) const {
    return Chunks{.count = chunk_count}.range(kernel_.group, divide_up(width, lanes_));
}

Buffer ReduceKernel::total_chunks(const RawView& values, std::size_t width, Chunks chunks) const {
    // An empty buffer would be a null pointer, and llvmpipe makes the first read of a loop that has no turns.
    Buffer totals = operator_.make_totals(values, std::max<std::size_t>(chunks.count * width, 1));
    const ReduceStep step{.count = values.value_count(), .width = width, .chunk_size = chunks.size, .writes_totals = 1};
    kernel_(range(chunks.count, width), step, with_offset(values), totals, with_offset(totals.view().view(0, 0)));
    return totals;
}

void ReduceKernel::reduce(const RawView& values, std::size_t width, const std::function<RawView()>& result) const {
    const Chunks chunks = split(values, width);
    const bool has_totals = chunks.count > 1;
    Buffer totals = has_totals ? total_chunks(values, width, chunks) : operator_.make_totals(values, 0);
    const std::size_t count = has_totals ? totals.count() : values.value_count();
    const ReduceStep step{.count = count, .width = width, .chunk_size = count, .reads_totals = has_totals ? 1U : 0U};
    kernel_(range(1, width), step, with_offset(values), totals, with_offset(result()));
}

void ReduceKernel::reduce_to_host(const RawView& values, std::size_t width, const HostOutput& result) const {
    const std::size_t value_count = result.size * result.type.size / values.type().size;
    Buffer on_device(values.context(), values.type(), value_count, uninitialized, {.name = "reduce result"});
    reduce(values, width, [&] { return on_device.view(); });
    on_device.view().download({result.data, value_count, values.type()});
}

void ReduceKernel::reduce_to_device(const Checks& check, const RawView& values, const RawView& operands,
                                    const RawOutput& result, std::size_t value_count) const {
    const Operand input{"input", values};
    const Operand output{"result", result.view()};
    const std::size_t element_size = output.view.element_size();
    check.takes_values_of(output, input);
    check.apart(input, output);
    const std::size_t held =
        result.buffer() != nullptr ? round_up(value_count, element_size) : output.view.value_count();
    if (held != value_count) {
        check.refuse(fmt::format("{} must hold {} values, not {}, as {} has element size {}", output.describe(),
                                 value_count, held, input.describe(), values.element_size()));
    }
    reduce(operands, values.element_size(),
           [&] { return result.prepare(value_count / element_size).as(operands.type()); });
}

} // namespace clbuf::detail
