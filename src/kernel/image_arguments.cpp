#include "kernel/image_arguments.hpp"

#include "image/checks.hpp"
#include "kernel/matching.hpp"

namespace clbuf::detail {

void match_image_access(const KernelInfo& kernel, const Parameter& parameter, bool is_const) {
    if (parameter.image_dimensions == 0) {
        refuse(kernel, parameter, "clbuf has images only for image2d_t and image3d_t");
    }
    if (is_const && !parameter.is_const) {
        refuse(kernel, parameter, "the image is const here, but the kernel writes it");
    }
}

void ImageArguments::require_plain_type(const Parameter& parameter) const {
    if (commands_.engine().device.quirks.misreads_image_typedefs && parameter.type_name != parameter.resolved_name) {
        refuse(kernel_, parameter,
               fmt::format("this driver miscompiles a typedef of {0}. Write {0} itself, or a macro",
                           parameter.resolved_name));
    }
}

Storage& ImageArguments::checked_storage(const Parameter& parameter, const Image& image) const {
    try {
        Storage& storage = storage_of(image);
        if (&storage.engine != &commands_.engine()) {
            fail("{} belongs to another context", storage.title());
        }
        if (const ImageSize& size = storage.image->size; size.dimensions != parameter.image_dimensions) {
            fail("it takes a {}-D image, but {} is {}-D: {} pixels", parameter.image_dimensions, storage.title(),
                 size.dimensions, size.name());
        }
        for (const Bound& other : images_) {
            if (other.image == &storage && !(parameter.is_const && other.parameter->is_const)) {
                fail("{} is also given for '{}'. OpenCL leaves that undefined if either is written, so pass a copy",
                     storage.title(), other.parameter->name);
            }
        }
        return storage;
    } catch (const ArgumentError& error) {
        refuse(kernel_, parameter, error.what());
    }
}

cl_mem ImageArguments::bind_image(const Parameter& parameter, const Argument& argument) {
    require_plain_type(parameter);
    match_image_access(kernel_, parameter, argument.is_const());
    Storage& image = checked_storage(parameter, *argument.image());
    images_.push_back({&parameter, &image});
    return image.size > 0 ? commands_.handle(image)() : nullptr;
}

cl_sampler ImageArguments::bind_sampler(const Parameter& parameter, const Sampler& sampler) const {
    require_plain_type(parameter);
    // In the order of Addressing.
    constexpr std::array<cl_addressing_mode, 5> modes{CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                                      CL_ADDRESS_MIRRORED_REPEAT, CL_ADDRESS_NONE};
    if (const Device& device = commands_.engine().device; !device.has_images) {
        refuse(kernel_, parameter, fmt::format("the device '{}' has no images or samplers", device.name));
    }
    if (!sampler.normalized && (sampler.addressing == Addressing::repeat || sampler.addressing == Addressing::mirror)) {
        refuse(kernel_, parameter, "a sampler that repeats or mirrors needs `normalized` coordinates");
    }
    auto& samplers = commands_.lock()->samplers;
    if (const auto found = std::ranges::find(samplers, sampler, &std::pair<Sampler, cl::Sampler>::first);
        found != samplers.end()) {
        return found->second();
    }
    cl_int status = CL_SUCCESS;
    cl::Sampler made(commands_.lock()->context, sampler.normalized ? CL_TRUE : CL_FALSE,
                     modes.at(static_cast<std::size_t>(sampler.addressing)),
                     sampler.filter == Filter::linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
    check(status, "clCreateSampler");
    return samplers.emplace_back(sampler, std::move(made)).second();
}

void ImageArguments::add_uses(std::pmr::vector<Use>& uses) const {
    for (const auto& [parameter, image] : images_) {
        if (image->size == 0) {
            refuse(kernel_, *parameter, fmt::format("{} is empty, but the range is not", image->title()));
        }
        uses.push_back({&image->usage, !parameter->is_const});
    }
}

} // namespace clbuf::detail
