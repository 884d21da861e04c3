#include "kernel/signature.hpp"

#include "base/scalars.hpp"
#include "base/text.hpp"
#include "kernel/source_lines.hpp"

namespace clbuf::detail {
namespace {

template <class T>
T parameter_fact(const cl::Kernel& kernel, cl_uint index, cl_kernel_arg_info fact) {
    T value{};
    check(kernel.getArgInfo(index, fact, &value), "clGetKernelArgInfo");
    return value;
}

template <class T>
T group_fact(const cl::Kernel& kernel, const Device& device, cl_kernel_work_group_info fact) {
    T value{};
    check(clGetKernelWorkGroupInfo(kernel(), device.native, fact, sizeof value, &value, nullptr),
          "clGetKernelWorkGroupInfo");
    return value;
}

/// The specification has drivers drop qualifiers and write "uint" for "unsigned int". Not all do, and it says nothing
/// of a pointer to an array, which comes as "const __global float [4]*" or the like.
std::string plain_type_name(std::string_view reported) {
    const std::size_t end = std::min({reported.find('['), reported.rfind('*'), reported.find("(*)")});
    std::string name(trimmed(reported.substr(0, end)));
    for (const std::string_view qualifier :
         {"const ", "volatile ", "__global ", "__constant ", "__local ", "signed "}) {
        name.erase(0, name.starts_with(qualifier) ? qualifier.size() : 0);
    }
    if (name == "unsigned") {
        name = "uint";
    } else if (name.starts_with("unsigned ") && name.find(' ') == name.rfind(' ')) {
        name.replace(0, name.find(' ') + 1, "u");
    } else if (name.find(" at ") != std::string::npos) {
        name = name.substr(0, name.find(' ')) + " {...}"; // it has no name, and the driver gives its place
    }
    for (const std::size_t length : split_array(reported).lengths) {
        name += fmt::format("[{}]", length);
    }
    return name;
}

Parameter describe_parameter(const cl::Kernel& kernel, cl_uint index) {
    Parameter parameter;
    parameter.name = trimmed(parameter_fact<std::string>(kernel, index, CL_KERNEL_ARG_NAME));
    // PoCL renames the built-in functions by macros, and with them a parameter called `step` or `length`.
    parameter.name.erase(0, parameter.name.starts_with("_cl_") ? 4 : 0);
    const auto reported = parameter_fact<std::string>(kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    parameter.type_name = plain_type_name(reported);
    set_type(parameter, parameter.type_name, built_in_type(split_array(parameter.type_name).element));
    const auto space = parameter_fact<cl_kernel_arg_address_qualifier>(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    const auto access = parameter_fact<cl_kernel_arg_access_qualifier>(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    // Under any name, an image is the one parameter that lies in global memory and is no pointer.
    if (access != CL_KERNEL_ARG_ACCESS_NONE && reported.find('*') == std::string::npos &&
        (reported.starts_with("image") || space == CL_KERNEL_ARG_ADDRESS_GLOBAL)) {
        parameter.access = access == CL_KERNEL_ARG_ACCESS_READ_ONLY    ? ImageAccess::read_only
                           : access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? ImageAccess::write_only
                                                                       : ImageAccess::read_write;
        parameter.space = AddressSpace::global;
        parameter.is_const = parameter.access == ImageAccess::read_only;
        return parameter;
    }
    switch (space) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL:
        parameter.space = AddressSpace::global;
        break;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT:
        parameter.space = AddressSpace::constant;
        break;
    case CL_KERNEL_ARG_ADDRESS_LOCAL:
        parameter.space = AddressSpace::local;
        break;
    default:
        return parameter;
    }
    const auto qualifiers = parameter_fact<cl_kernel_arg_type_qualifier>(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
    parameter.is_const = parameter.space == AddressSpace::constant || (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0;
    return parameter;
}

KernelInfo describe_kernel(const cl::Kernel& kernel, const Device& device) {
    KernelInfo info{
        .name = name_of(kernel),
        .local_memory = group_fact<cl_ulong>(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE),
        .private_memory =
            device.quirks.hides_private_memory ? 0 : group_fact<cl_ulong>(kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE),
        .max_work_group_size =
            std::min(group_fact<std::size_t>(kernel, device, CL_KERNEL_WORK_GROUP_SIZE), device.max_work_group_size),
        .required_group = group_fact<Range::Sizes>(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
    };
    for (cl_uint index = 0, count = query<cl_uint>(kernel, CL_KERNEL_NUM_ARGS); index < count; ++index) {
        info.parameters.push_back(describe_parameter(kernel, index));
    }
    return info;
}

} // namespace

std::vector<cl::Kernel> kernels_of(cl::Program& program) {
    std::vector<cl::Kernel> handles;
    if (query<std::size_t>(program, CL_PROGRAM_NUM_KERNELS) > 0) {
        check(program.createKernels(&handles), "clCreateKernelsInProgram");
    }
    return handles;
}

std::string name_of(const cl::Kernel& kernel) {
    return std::string(trimmed(query<std::string>(kernel, CL_KERNEL_FUNCTION_NAME)));
}

std::vector<KernelInfo> describe_kernels(cl::Program& program, const Device& device) {
    std::vector<KernelInfo> kernels;
    for (const cl::Kernel& handle : kernels_of(program)) {
        kernels.push_back(describe_kernel(handle, device));
    }
    return kernels;
}

ValueType built_in_type(std::string_view name) {
    const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
    const std::size_t lanes = digits == name.size() ? 1 : parse_number(name.substr(digits)).value_or(0);
    const bool is_width =
        digits == name.size() || lanes == 3 || (lanes > 1 && lanes <= 16 && std::has_single_bit(lanes));
    const std::size_t stored_lanes = lanes == 3 ? 4 : lanes;
    if (is_width && name.substr(0, digits) == "half") {
        return {Scalar::none, 1, 2 * stored_lanes}; // the host has no such type, so it goes by size
    }
    const auto* const found = std::ranges::find(scalar_facts, name.substr(0, digits), &ScalarFacts::name);
    return is_width && found != scalar_facts.end() ? ValueType{found->scalar, lanes, found->size * stored_lanes}
                                                   : ValueType{};
}

bool needs_probe(std::string_view type_name) {
    const bool is_image =
        type_name.starts_with("image") && type_name.ends_with("_t") && type_name.find_first_of("123") == 5;
    return !is_image && type_name != "void" && type_name != "sampler_t" && !type_name.ends_with("{...}") &&
           built_in_type(type_name).size == 0;
}

ArrayName split_array(std::string_view type_name) {
    ArrayName name{type_name.substr(0, type_name.find('['))};
    for (std::size_t open = name.element.size(); open < type_name.size(); open = type_name.find('[', open + 1)) {
        name.lengths.push_back(parse_number(leading_word(type_name.substr(open + 1))).value_or(0));
    }
    return name;
}

void set_type(Parameter& parameter, std::string resolved_name, ValueType element) {
    for (const std::size_t length : split_array(resolved_name).lengths) {
        element.size *= length;
        element.lanes = element.is_struct() ? 1 : element.size / facts_of(element.scalar).size;
    }
    parameter.type = element;
    parameter.is_sampler = resolved_name == "sampler_t";
    parameter.image_dimensions = resolved_name == "image2d_t" ? 2 : resolved_name == "image3d_t" ? 3 : 0;
    parameter.resolved_name = std::move(resolved_name);
}

} // namespace clbuf::detail

namespace clbuf {

std::string Parameter::declaration() const {
    if (is_image()) {
        constexpr std::array accesses{"", "read_only", "write_only", "read_write"};
        return fmt::format("{} {} {}", accesses.at(static_cast<std::size_t>(access)), type_name, name);
    }
    constexpr std::array spaces{"", "global ", "constant ", "local "};
    const std::string_view element = detail::split_array(type_name).element;
    const std::string declarator = element != type_name
                                       ? fmt::format(" (*{}){}", name, type_name.substr(element.size()))
                                       : (space == AddressSpace::none ? " " : "* ") + name;
    return fmt::format("{}{}{}{}", spaces.at(static_cast<std::size_t>(space)),
                       is_const && space != AddressSpace::constant ? "const " : "", element, declarator);
}

std::string KernelInfo::signature() const {
    std::vector<std::string> declarations;
    std::ranges::transform(parameters, std::back_inserter(declarations), &Parameter::declaration);
    return fmt::format("{}({})", name, detail::joined(declarations, ", "));
}

} // namespace clbuf
