#include "memory/image_formats.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <limits>

namespace clbuf::detail {
namespace {

struct OrderFacts {
    std::string_view name;
    cl_channel_order native;
    std::size_t count;
};

/// In the order of Channels.
constexpr std::array<OrderFacts, 4> order_facts{
    {{"r", CL_R, 1}, {"rg", CL_RG, 2}, {"rgba", CL_RGBA, 4}, {"bgra", CL_BGRA, 4}}};

template <class T>
constexpr ChannelFacts plain_channel(std::string_view name, cl_channel_type native) {
    return {name, native, value_type_of<T>.scalar, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()};
}

/// In the order of ChannelType.
constexpr std::array<ChannelFacts, 12> channel_facts{{
    plain_channel<float>("float32", CL_FLOAT),
    {"float16", CL_HALF_FLOAT, Scalar::uint16, -65504, 65504},
    {"unorm8", CL_UNORM_INT8, Scalar::uint8, 0, 1},
    {"unorm16", CL_UNORM_INT16, Scalar::uint16, 0, 1},
    {"snorm8", CL_SNORM_INT8, Scalar::int8, -1, 1},
    {"snorm16", CL_SNORM_INT16, Scalar::int16, -1, 1},
    plain_channel<std::uint8_t>("uint8", CL_UNSIGNED_INT8),
    plain_channel<std::uint16_t>("uint16", CL_UNSIGNED_INT16),
    plain_channel<std::uint32_t>("uint32", CL_UNSIGNED_INT32),
    plain_channel<std::int8_t>("int8", CL_SIGNED_INT8),
    plain_channel<std::int16_t>("int16", CL_SIGNED_INT16),
    plain_channel<std::int32_t>("int32", CL_SIGNED_INT32),
}};

const OrderFacts& order_of(Channels channels) {
    return order_facts.at(static_cast<std::size_t>(channels));
}

} // namespace

const ChannelFacts& facts_of(ChannelType type) {
    return channel_facts.at(static_cast<std::size_t>(type));
}

cl_image_format native_format(const ImageFormat& format) {
    return {order_of(format.channels).native, facts_of(format.type).native};
}

std::vector<ImageFormat> supported_formats(const cl::Context& context, std::size_t dimensions) {
    std::vector<cl::ImageFormat> offered;
    check(context.getSupportedImageFormats(CL_MEM_READ_WRITE, native_image_type(dimensions), &offered),
          "clGetSupportedImageFormats");
    std::vector<ImageFormat> formats;
    for (std::size_t order = 0; order < order_facts.size(); ++order) {
        for (std::size_t type = 0; type < channel_facts.size(); ++type) {
            if (std::ranges::any_of(offered, [&](const cl_image_format& each) {
                    return each.image_channel_order == order_facts[order].native &&
                           each.image_channel_data_type == channel_facts[type].native;
                })) {
                formats.push_back({static_cast<Channels>(order), static_cast<ChannelType>(type)});
            }
        }
    }
    return formats;
}

} // namespace clbuf::detail

namespace clbuf {

std::size_t ImageFormat::channel_count() const {
    return detail::order_of(channels).count;
}

ValueType ImageFormat::value_type() const {
    return ValueType::of(detail::facts_of(type).stored);
}

std::string ImageFormat::name() const {
    return fmt::format("{} {}", detail::order_of(channels).name, detail::facts_of(type).name);
}

std::string ImageSize::name() const {
    return dimensions == 3 ? fmt::format("{} x {} x {}", width, height, depth) : fmt::format("{} x {}", width, height);
}

} // namespace clbuf
