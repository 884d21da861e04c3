#pragma once

#include "context/submitter.hpp"

#include <clbuf/kernel.hpp>

#include <memory_resource>

namespace clbuf::detail {

/// Throws ArgumentError if the parameter writes its image and the host's is const, or if clbuf has no such images.
void match_image_access(const KernelInfo& kernel, const Parameter& parameter, bool is_const);

/// The images and samplers of one launch. Its members throw ArgumentError, naming the kernel and the parameter.
class ImageArguments {
public:
    ImageArguments(Submitter& commands, const KernelInfo& kernel, std::pmr::memory_resource& arena)
        : commands_(commands), kernel_(kernel), images_(&arena) {}

    /// Checks an image against its parameter, and returns the driver's handle, or null if it is empty.
    cl_mem bind_image(const Parameter& parameter, const Argument& argument);
    /// Returns the context's one driver object with these settings.
    cl_sampler bind_sampler(const Parameter& parameter, const Sampler& sampler) const;

    /// Adds what the kernel does to the images. Throws if one is empty, since OpenCL has no null image.
    void add_uses(std::pmr::vector<Use>& uses) const;

private:
    struct Bound {
        const Parameter* parameter;
        Storage* image;
    };

    void require_plain_type(const Parameter& parameter) const;
    Storage& checked_storage(const Parameter& parameter, const Image& image) const;

    Submitter& commands_;
    const KernelInfo& kernel_;
    std::pmr::vector<Bound> images_;
};

} // namespace clbuf::detail
