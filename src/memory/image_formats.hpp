#pragma once

#include "base/opencl.hpp"

#include <clbuf/image_layout.hpp>

#include <vector>

namespace clbuf::detail {

/// What the library knows of one ChannelType.
struct ChannelFacts {
    std::string_view name;
    cl_channel_type native;
    Scalar stored;
    /// The range of the values that kernels see.
    double least;
    double greatest;
};

const ChannelFacts& facts_of(ChannelType type);

/// Whether kernels see its channels as integers.
inline bool is_integer(ChannelType type) noexcept {
    return type >= ChannelType::uint8;
}

cl_image_format native_format(const ImageFormat& format);

inline cl_mem_object_type native_image_type(std::size_t dimensions) noexcept {
    return dimensions == 3 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
}

/// The formats in which the driver can make images that kernels read or write.
std::vector<ImageFormat> supported_formats(const cl::Context& context, std::size_t dimensions);

} // namespace clbuf::detail
