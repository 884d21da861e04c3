#include "image_input.hpp"

#include "literals.hpp"

#include <clbuf/image.hpp>

#include <algorithm>

namespace clbuf::cli {
namespace {

/// One way to hold a NumPy type in an image.
struct ChannelChoice {
    std::string_view dtype;
    char calls;
    ChannelType type;
    /// The bits of an alpha of 1.
    std::uint32_t one;
};

constexpr std::array<ChannelChoice, 12> channel_choices{{
    {"float32", 'f', ChannelType::float32, 0x3f800000},
    {"float16", 'f', ChannelType::float16, 0x3c00},
    {"uint8", 'f', ChannelType::unorm8, 0xff},
    {"uint16", 'f', ChannelType::unorm16, 0xffff},
    {"int8", 'f', ChannelType::snorm8, 0x7f},
    {"int16", 'f', ChannelType::snorm16, 0x7fff},
    {"uint8", 'u', ChannelType::uint8, 1},
    {"uint16", 'u', ChannelType::uint16, 1},
    {"uint32", 'u', ChannelType::uint32, 1},
    {"int8", 'i', ChannelType::int8, 1},
    {"int16", 'i', ChannelType::int16, 1},
    {"int32", 'i', ChannelType::int32, 1},
}};

/// OpenCL leaves the result undefined if the call does not suit the format, so a guess will not do.
ChannelChoice choose_channel(const Array& array, const std::set<char>& calls) {
    const std::string dtype = array.item.type_name();
    if (std::ranges::count(channel_choices, dtype, &ChannelChoice::dtype) == 0) {
        reject("the array is {}, but an image holds float32, float16 or integers of up to 32 bits", array.type_name());
    }
    std::vector<ChannelChoice> suiting;
    std::ranges::copy_if(channel_choices, std::back_inserter(suiting), [&](const ChannelChoice& choice) {
        return choice.dtype == dtype && (calls.empty() || calls.contains(choice.calls));
    });
    if (suiting.empty()) {
        const char kind = *calls.begin();
        reject("the array is {}, but the kernel takes its pixels as {}", array.type_name(),
               kind == 'f'   ? "floats"
               : kind == 'u' ? "unsigned integers"
                             : "signed integers");
    }
    if (suiting.size() > 1) {
        reject<UsageError>("the source does not show how the kernel takes these {} pixels; put image:normalized: first "
                           "for read_imagef and write_imagef, or else image:integer:",
                           dtype);
    }
    return suiting.front();
}

} // namespace

Input image_input(const Context& context, const Parameter& parameter, Array array, const std::set<char>& calls) {
    const std::size_t dimensions = parameter.image_dimensions;
    if (dimensions == 0) {
        reject("clbuf has images only for image2d_t and image3d_t");
    }
    const Shape shape = array.shape;
    const std::size_t channels = shape.size() == dimensions ? 1 : shape.size() == dimensions + 1 ? shape.back() : 0;
    if (channels < 1 || channels > 4) {
        reject("the array is {}, but this image needs {}H x W, with or without a last axis of up to 4 channels",
               array.type_name(), dimensions == 3 ? "D x " : "");
    }
    const ChannelChoice choice = choose_channel(array, calls);
    ImageLayout layout{dimensions == 2 ? ImageSize(shape[1], shape[0]) : ImageSize(shape[2], shape[1], shape[0]),
                       {channels == 1 ? Channels::r : Channels::rg, choice.type}};
    // Every device with images has four channels. They are filled up with what a kernel reads in a missing one.
    if (channels > 2 || std::ranges::count(image_formats(context, dimensions), layout.format) == 0) {
        layout.format.channels = Channels::rgba;
    }
    std::string padding(3 * array.item.size, '\0');
    padding.append(reinterpret_cast<const char*>(&choice.one), array.item.size);
    padding.erase(0, channels * array.item.size);
    padding.resize(layout.format.pixel_bytes() - channels * array.item.size);
    return {layout, std::move(array), std::move(padding)};
}

Sampler parse_sampler(std::string_view text) {
    constexpr std::string_view head = "sampler:";
    // In the order of Addressing.
    constexpr std::array<std::string_view, 5> modes{"edge", "border", "repeat", "mirror", "none"};
    const std::vector<std::string_view> words = split_at(text.starts_with(head) ? text.substr(head.size()) : "", ",");
    Sampler sampler{.filter = words.front() == "linear" ? Filter::linear : Filter::nearest};
    bool is_valid = words.front() == "nearest" || words.front() == "linear";
    for (const std::string_view word : std::span(words).subspan(1)) {
        const auto mode = static_cast<std::size_t>(std::ranges::find(modes, word) - modes.begin());
        sampler.addressing = mode < modes.size() ? static_cast<Addressing>(mode) : sampler.addressing;
        sampler.normalized |= word == "normalized";
        is_valid &= mode < modes.size() || word == "normalized";
    }
    if (!is_valid) {
        reject<UsageError>("'{}' is not sampler:nearest or sampler:linear. After commas, those may add 'normalized' "
                           "and one of edge, border, repeat, mirror and none",
                           text);
    }
    return sampler;
}

} // namespace clbuf::cli
