#include "image/checks.hpp"
#include "memory/image_formats.hpp"

#include <bit>
#include <cmath>

namespace clbuf {

using namespace detail;

namespace {

/// OpenCL takes a colour as four floats, or as four 32-bit integers for an image of integers.
std::array<std::uint32_t, 4> native_colour(const Storage& image, const std::array<double, 4>& colour) {
    const ImageFormat& format = image.image->format;
    const ChannelFacts& facts = facts_of(format.type);
    std::array<std::uint32_t, 4> bits{};
    for (std::size_t channel = 0; channel < format.channel_count(); ++channel) {
        const double value = colour[channel];
        const bool is_in_range = std::isfinite(value) ? facts.least <= value && value <= facts.greatest
                                                      : format.type <= ChannelType::float16;
        if (!is_in_range || (is_integer(format.type) && value != std::floor(value))) {
            fail("cannot fill {} with {}: a channel of {} holds {}numbers from {} to {}", image.title(), value,
                 facts.name, is_integer(format.type) ? "whole " : "", facts.least, facts.greatest);
        }
        bits[channel] = is_integer(format.type) ? static_cast<std::uint32_t>(static_cast<std::int64_t>(value))
                                                : std::bit_cast<std::uint32_t>(static_cast<float>(value));
    }
    return bits;
}

} // namespace

void Image::fill(const std::array<double, 4>& colour, const Region& region) {
    Storage& image = storage_of(*this);
    const ImageBox box = checked_box(*this, region);
    const auto bits = native_colour(image, colour);
    if (box.bytes == 0) {
        return;
    }
    Submitter commands(image);
    commands.submit(image.label(Label::Kind::fill, box.bytes), std::array{Use{&image.usage, true}},
                    [&](cl_event* event) {
                        return clEnqueueFillImage(commands.queue().native(), commands.handle(image)(), bits.data(),
                                                  box.origin.data(), box.size.data(), 0, nullptr, event);
                    });
}

} // namespace clbuf
