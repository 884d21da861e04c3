#include "kernel/describe.hpp"

#include "kernel/declarations.hpp"
#include "kernel/signature.hpp"
#include "kernel/source_files.hpp"

#include <set>

namespace clbuf::detail {
namespace {

using TypeNames = std::set<std::string>;

constexpr const char* probe_kernel = "clbuf_size_probe";
constexpr std::string_view probe_file = "clbuf/size_probe.cl";

constexpr std::string_view filler = "clbuf_filler";

/// NVIDIA's compiler cannot give argument info for a kernel with no parameters, and fails the whole build.
/// So on that driver such a kernel gets a filler parameter, which nobody else sees.
std::string with_fillers(const std::string& text, const Declarations& declared, const Device& device) {
    std::string macros;
    if (device.quirks.needs_a_parameter) {
        for (const std::string& name : declared.kernels_without_parameters) {
            macros += fmt::format("#define {0}(nothing) {0}(int {1})\n", name, filler);
        }
    }
    return macros + text;
}

std::string with_probe(const std::string& text, const TypeNames& names) {
    std::string list;
    for (const std::string& name : names) {
        list += fmt::format("sizeof({}), ", name);
    }
    return fmt::format("{}#line 1 \"{}\"\n#define CLBUF_SIZES {}\n{}", text, probe_file, list,
                       builtin_kernels().files().find(probe_file)->second);
}

/// Builds the text together with the kernel that reports the sizes of its types. Returns nothing if that fails, since
/// the fault may lie in either.
std::optional<Program> try_with_probe(Engine& engine, const std::string& text, const TypeNames& names,
                                      const std::string& flags, std::string_view title) {
    try {
        return names.empty() ? std::nullopt : std::optional(compile(engine, with_probe(text, names), flags, title));
    } catch (const BuildError& error) {
        if (std::string_view(error.what()).find(probe_file) == std::string_view::npos) {
            throw;
        }
        return std::nullopt;
    }
}

std::vector<cl_ulong> run_probe(Engine& engine, const cl::Program& program, std::size_t count) {
    const cl::Context context = engine.driver_context();
    const cl::CommandQueue queue = engine.service_queue();
    std::vector<cl_ulong> sizes(count);
    cl_int status = CL_SUCCESS;
    cl::Kernel kernel(program, probe_kernel, &status);
    check(status, "clCreateKernel", "the size probe");
    const cl::Buffer results(context, CL_MEM_WRITE_ONLY, std::span(sizes).size_bytes(), nullptr, &status);
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
        fail<OutOfMemory>("there is no device memory left for the size probe: {}", error_name(status));
    }
    check(status, "clCreateBuffer", "the size probe");
    check(kernel.setArg(0, results), "clSetKernelArg", "the size probe");
    check(queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(1), cl::NDRange(1)), "clEnqueueNDRangeKernel",
          "the size probe");
    check(queue.enqueueReadBuffer(results, CL_TRUE, 0, std::span(sizes).size_bytes(), sizes.data()),
          "clEnqueueReadBuffer", "the size probe");
    return sizes;
}

} // namespace

Program compile_and_describe(Engine& engine, const std::string& flattened, const std::string& flags,
                             std::string_view title) {
    const Declarations declared(flattened);
    const std::string text = with_fillers(flattened, declared, engine.device);
    // Guessing which types need a probe usually saves a second build. A wrong guess only costs that build.
    TypeNames probed = declared.types;
    std::erase_if(probed, std::not_fn(needs_probe));
    std::optional<Program> probing = try_with_probe(engine, text, probed, flags, title);
    Program program = probing ? *probing : compile(engine, text, flags, title);
    program.kernels = describe_kernels(program.handle, engine.device);
    if (probing) {
        std::erase_if(program.kernels, [](const KernelInfo& kernel) { return kernel.name == probe_kernel; });
    }

    std::vector<Parameter*> unsized;
    TypeNames needed;
    for (KernelInfo& kernel : program.kernels) {
        std::erase_if(kernel.parameters, [](const Parameter& parameter) { return parameter.name == filler; });
        for (Parameter& parameter : kernel.parameters) {
            if (needs_probe(parameter.type_name)) {
                unsized.push_back(&parameter);
                needed.insert(parameter.type_name);
            }
        }
    }
    if (unsized.empty()) {
        return program;
    }
    if (!probing || !std::ranges::includes(probed, needed)) {
        probed = needed;
        probing = compile(engine, with_probe(text, probed), flags, "the probe for the sizes of parameters");
    }
    const std::vector<cl_ulong> sizes = run_probe(engine, probing->handle, probed.size());
    for (Parameter* parameter : unsized) {
        parameter->type.size = sizes[std::distance(probed.begin(), probed.find(parameter->type_name))];
    }
    return program;
}

} // namespace clbuf::detail
