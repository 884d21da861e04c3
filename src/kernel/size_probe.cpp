#include "kernel/size_probe.hpp"

#include "kernel/signature.hpp"
#include "kernel/source_files.hpp"
#include "kernel/source_lines.hpp"

#include <set>

namespace clbuf::detail {
namespace {

using TypeNames = std::set<std::string>;

constexpr const char* probe_kernel = "clbuf_size_probe";
constexpr std::string_view probe_file = "clbuf/size_probe.cl";

/// The words and single signs of a text's code, and the macros that it defines.
struct Tokens {
    explicit Tokens(std::string_view text) : lines(split_lines(text)) {
        for (const SourceLine& line : lines) {
            if (line.directive == "define") {
                macros.insert(line.first_word());
            }
            for (std::string_view rest = line.code; line.directive.empty() && !rest.empty();) {
                code.push_back(rest.substr(0, std::max<std::size_t>(leading_word(rest).size(), 1)));
                rest = trimmed(rest.substr(code.back().size()));
            }
        }
    }

    std::vector<SourceLine> lines;
    std::vector<std::string_view> code;
    std::set<std::string_view> macros;
};

/// The types that the text's kernels appear to take. A miss or a wrong guess only costs another build.
TypeNames likely_types(std::string_view text) {
    static constexpr std::array<std::string_view, 13> not_names{
        "global", "constant", "local", "private",   "const",      "volatile",  "restrict",
        "signed", "unsigned", "*",     "read_only", "write_only", "read_write"};
    const Tokens tokens(text);
    const auto end = tokens.code.end();
    TypeNames names;
    for (auto token = tokens.code.begin(); token != end; ++token) {
        if (*token != "kernel" && *token != "__kernel") {
            continue;
        }
        std::vector<std::string_view> words;
        for (auto at = std::find(std::find(token, end, "void"), end, "("); at != end && *at != ")" && ++at != end;) {
            if (*at == "," || *at == ")") {
                const bool tagged = words.size() == 3 && (words[0] == "struct" || words[0] == "union");
                if ((words.size() == 2 || tagged) && !tokens.macros.contains(words[words.size() - 2])) {
                    words.pop_back();
                    names.insert(joined(words, " "));
                }
                words.clear();
            } else if (std::ranges::count(not_names, at->substr(at->starts_with("__") ? 2 : 0)) == 0) {
                words.push_back(*at);
            }
        }
    }
    std::erase_if(names, [](const std::string& name) { return !needs_probe(name); });
    return names;
}

std::string with_probe(const std::string& text, const TypeNames& names) {
    std::string list;
    for (const std::string& name : names) {
        list += fmt::format("sizeof({}), ", name);
    }
    return fmt::format("{}#line 1 \"{}\"\n#define CLBUF_SIZES {}\n{}", text, probe_file, list,
                       builtin_kernels().files().find(probe_file)->second);
}

/// Nothing if the probe itself is at fault, or is caught up in a fault of the text.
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
    auto lock = engine.enter();
    const cl::Context context = engine.context;
    const cl::CommandQueue queue = engine.service_queue;
    lock.unlock();

    std::vector<cl_ulong> sizes(count);
    cl_int status = CL_SUCCESS;
    cl::Kernel kernel(program, probe_kernel, &status);
    check(status, "clCreateKernel", "the size probe");
    const cl::Buffer results(context, CL_MEM_WRITE_ONLY, std::span(sizes).size_bytes(), nullptr, &status);
    check(status, "clCreateBuffer", "the size probe");
    check(kernel.setArg(0, results), "clSetKernelArg", "the size probe");
    check(queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(1), cl::NDRange(1)), "clEnqueueNDRangeKernel",
          "the size probe");
    check(queue.enqueueReadBuffer(results, CL_TRUE, 0, std::span(sizes).size_bytes(), sizes.data()),
          "clEnqueueReadBuffer", "the size probe");
    return sizes;
}

} // namespace

Program compile_and_describe(Engine& engine, const std::string& text, const std::string& flags,
                             std::string_view title) {
    TypeNames probed = likely_types(text);
    std::optional<Program> probing = try_with_probe(engine, text, probed, flags, title);
    Program program = probing ? *probing : compile(engine, text, flags, title);
    program.kernels = describe_kernels(program.handle, engine.device);
    if (probing) {
        std::erase_if(program.kernels, [](const KernelInfo& kernel) { return kernel.name == probe_kernel; });
    }

    std::vector<Parameter*> unsized;
    TypeNames needed;
    for (KernelInfo& kernel : program.kernels) {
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
