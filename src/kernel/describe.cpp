#include "kernel/describe.hpp"

#include "base/sizes.hpp"
#include "kernel/signature.hpp"
#include "kernel/type_probe.hpp"

#include <bit>

namespace clbuf::detail {
namespace {

constexpr std::string_view filler = "clbuf_filler";

/// The most private memory that a work-group is to put on one thread's stack. Stacks are 8 MiB as a rule and seldom
/// under 2, and the rest is a margin for what an estimate misses.
constexpr std::size_t stack_for_a_group = 1024 * kib;

/// NVIDIA's assembler fails on the argument info of a kernel with no parameters. A build without that info shows which
/// kernels those are, and these macros give each a filler parameter, which nobody else sees.
std::string fillers_for(Engine& engine, const CompilerInput& input) {
    std::string macros;
    Program plain = compile(engine, input, input.text(), false);
    for (const cl::Kernel& kernel : kernels_of(plain.handle)) {
        if (query<cl_uint>(kernel, CL_KERNEL_NUM_ARGS) == 0) {
            macros += fmt::format("#define {0}(nothing) {0}(int {1})\n", name_of(kernel), filler);
        }
    }
    return macros;
}

/// One build is enough as a rule. More are needed when the probe's guesses were wrong or too few.
Program compile_with_probe(Engine& engine, const CompilerInput& input, TypeProbe probe) {
    std::optional<std::string> fillers;
    for (;;) {
        try {
            Program program = compile(engine, input, fillers.value_or("") + input.text() + probe.text());
            program.kernels = describe_kernels(program.handle, engine.device);
            if (probe.resolve(program.kernels)) {
                return program;
            }
        } catch (const BuildError& error) {
            const std::string_view log = error.what();
            if (engine.device.quirks.needs_a_parameter && !fillers && log.find("\nptxas") != std::string_view::npos) {
                fillers = fillers_for(engine, input);
            } else if (!probe.mend(log)) {
                throw;
            }
        }
    }
}

} // namespace

Program compile_and_describe(Engine& engine, const SourceFiles& sources) {
    const Declarations declared(sources);
    Program program = compile_with_probe(engine, CompilerInput(sources), TypeProbe(declared));
    for (KernelInfo& kernel : program.kernels) {
        std::erase_if(kernel.parameters, [](const Parameter& parameter) { return parameter.name == filler; });
        kernel.safe_work_group_size = kernel.max_work_group_size;
        if (engine.device.quirks.groups_share_a_stack && declared.private_memory > 0) {
            kernel.safe_work_group_size = std::clamp<std::size_t>(
                std::bit_floor(stack_for_a_group / declared.private_memory), 1, kernel.max_work_group_size);
        }
    }
    return program;
}

} // namespace clbuf::detail
