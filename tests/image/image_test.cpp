#include "images.hpp"

#include <cmath>
#include <cstring>
#include <span>

using namespace clbuf;
using test::check_throws;
using test::counting;
using test::counting_image;
using test::four_bytes;
using test::one_float;
using test::shared_context;
using Floats = std::vector<float>;

namespace {

std::vector<std::uint8_t> bytes_of(const Image& image) {
    std::vector<std::uint8_t> bytes(image.size_bytes());
    const ValueType type = image.format().value_type();
    image.download({bytes.data(), bytes.size() / type.size, type});
    return bytes;
}

/// A colour, and the bits that the OpenCL specification gives its channels.
struct KnownColour {
    std::array<double, 4> colour;
    std::array<std::int64_t, 4> stored;
};

KnownColour known_colour(ChannelType type) {
    const std::array<KnownColour, 12> known{{
        {{1, -2, 0.5, INFINITY}, {0x3f800000, 0xc0000000, 0x3f000000, 0x7f800000}},
        {{1, -2, 0, 65504}, {0x3c00, 0xc000, 0, 0x7bff}},
        {{1, 0.2, 0, 0.6}, {255, 51, 0, 153}},
        {{1, 0.2, 0, 0.6}, {65535, 13107, 0, 39321}},
        {{-1, 0.2, 0, 1}, {-127, 25, 0, 127}},
        {{-1, 0.2, 0, 1}, {-32767, 6553, 0, 32767}},
        {{255, 1, 2, 3}, {255, 1, 2, 3}},
        {{65535, 1, 2, 3}, {65535, 1, 2, 3}},
        {{4294967295, 1, 2, 3}, {4294967295, 1, 2, 3}},
        {{-128, 127, 2, 3}, {-128, 127, 2, 3}},
        {{-32768, 32767, 2, 3}, {-32768, 32767, 2, 3}},
        {{-2147483648, 2147483647, 2, 3}, {-2147483648, 2147483647, 2, 3}},
    }};
    return known.at(static_cast<std::size_t>(type));
}

} // namespace

TEST_CASE("every format starts as zeroes, takes a fill, and keeps what is uploaded [small]") {
    for (const ImageSize& size : {ImageSize(5, 3), ImageSize(3, 2, 2)}) {
        const std::vector<ImageFormat> formats = image_formats(shared_context(), size.dimensions);
        CHECK(formats.size() >= 11); // The specification's minimum.
        for (const ImageFormat& format : formats) {
            INFO(format.name(), ", ", size.name());
            const ValueType type = format.value_type();
            std::vector<std::uint8_t> bytes =
                counting<std::uint8_t>(size.width * size.height * size.depth * format.pixel_bytes());
            {
                Image used(shared_context(), size, format, uninitialized);
                used.upload({bytes.data(), bytes.size() / type.size, type});
                CHECK(bytes_of(used) == bytes);
            }
            Image image(shared_context(), size, format);
            CHECK(bytes_of(image) == std::vector<std::uint8_t>(bytes.size()));

            auto [colour, stored] = known_colour(format.type);
            image.fill(colour);
            std::swap(stored[0], stored[format.channels == Channels::bgra ? 2 : 0]);
            for (std::size_t value = 0; value < bytes.size() / type.size; ++value) {
                std::memcpy(&bytes[value * type.size], &stored[value % format.channel_count()], type.size);
            }
            CHECK(bytes_of(image) == bytes);
        }
    }
}

TEST_CASE("a region is transferred and filled, and the rest is left alone [small]") {
    for (const bool is_shared : {true, false}) {
        Image image = counting_image({3, 2, 2}, Context(test::with_shared_memory(is_shared)));
        Floats corner(4);
        image.download(corner, ImageRegion{{1, 1, 0}, {2, 1, 2}});
        CHECK(corner == Floats{4, 5, 10, 11});
        image.download(std::span(corner).first(3), ImageRegion{{0, 1, 1}, {3, 1}});
        CHECK(corner == Floats{9, 10, 11, 11});
        image.upload(Floats{-1, -2}, ImageRegion{{0, 0, 1}, {1, 2}});
        image.fill({7}, ImageRegion{{2, 0, 0}, {1, 1, 2}});
        CHECK(image.download<float>() == Floats{0, 1, 7, 3, 4, 5, -1, 7, 7, -2, 10, 11});
    }
}

TEST_CASE("pixels are copied to and from views at any offset [small]") {
    const BufferGPU<float> neighbour(shared_context(), 1000); // so that the next does not start its allocation
    BufferGPU<float> buffer(shared_context(), counting<float>(9));
    Image image(shared_context(), {3, 2}, one_float);
    image.copy_from(buffer.view(1, 6));
    CHECK(image.download<float>() == Floats{1, 2, 3, 4, 5, 6});
    image.copy_to(buffer.view(7, 2), ImageRegion{{2, 0}, {1, 2}});
    CHECK(buffer.download() == Floats{0, 1, 2, 3, 4, 5, 6, 3, 6});
    CHECK(neighbour.download() == Floats(1000));

    BufferGPU<std::uint8_t> bytes(shared_context(), counting<std::uint8_t>(12));
    Image picture(shared_context(), {1, 1, 2}, four_bytes);
    picture.copy_from(bytes.view(1, 8));
    picture.copy_to(bytes.view(3, 8));
    CHECK(bytes.download() == std::vector<std::uint8_t>{0, 1, 2, 1, 2, 3, 4, 5, 6, 7, 8, 11});
    CHECK(picture.download<std::array<std::uint8_t, 4>>().back() == std::array<std::uint8_t, 4>{5, 6, 7, 8});
}

TEST_CASE("pixels are copied between images, and within one [small]") {
    Image flat = counting_image({3, 2});
    Image solid(shared_context(), {3, 2, 2}, one_float);
    solid.copy_from(flat, {}, {0, 0, 1});
    CHECK(solid.download<float>() == Floats{0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5});
    flat.copy_from(flat, ImageRegion{{0, 0}, {2, 2}}, {1, 0});
    CHECK(flat.download<float>() == Floats{0, 0, 1, 3, 3, 4});
    flat.copy_from(flat, ImageRegion{{0, 1}, {3, 1}}, {0, 0});
    CHECK(flat.download<float>() == Floats{3, 3, 4, 3, 3, 4});
}

TEST_CASE("a wrong call names the image and the numbers, and changes nothing") {
    Image image = counting_image({3, 2});
    BufferGPU<float> buffer(shared_context(), 6, {.name = "values"});
    const auto refused = [](const auto& call, std::initializer_list<std::string_view> words) {
        check_throws<ArgumentError>(call, words);
    };
    refused([&] { image.upload(Floats(5)); }, {"5 values of float", "6 pixels of image 'counting'"});
    refused([&] { image.upload(std::vector<int>(6)); }, {"holds int", "r float32"});
    refused([&] { image.fill({1}, ImageRegion{{2, 0}, {2, 1}}); }, {"2 x 1 pixels from (2, 0, 0)", "3 x 2"});
    refused([&] { image.fill({1}, ImageRegion{{SIZE_MAX, 0}, {2, 1}}); }, {"do not fit"});
    refused([&] { image.copy_from(buffer.view(0, 4)); }, {"buffer 'values' holds 4"});
    refused([&] { image.copy_to(std::as_const(buffer)); }, {"const view of buffer 'values'"});
    refused([&] { image.copy_from(Image(shared_context(), {3, 2}, four_bytes)); }, {"rgba unorm8", "r float32"});
    refused([&] { image.copy_from(counting_image({3, 2}, Context())); }, {"another context"});
    {
        const auto mapping = buffer.map();
        refused([&] { image.copy_from(buffer); }, {"while it is mapped"});
    }
    CHECK(image.download<float>() == counting<float>(6));

    refused([] { Image(shared_context(), {1, 1}, four_bytes).fill({255}); }, {"with 255", "from 0 to 1"});
    refused([] { Image(shared_context(), {1, 1}, {.type = ChannelType::int8}).fill({0.5}); }, {"whole numbers"});
    refused([] { Image(shared_context(), {1, SIZE_MAX}, one_float); }, {"exceed the device's limit"});
    refused([] { Image(shared_context(), {1, 1}, {Channels::bgra, ChannelType::float32}); }, {"no 2-D images of bgra"});
}

TEST_CASE("a device without images says so") {
    const Context context({.configure = [](Device& device) { device.has_images = false; }});
    CHECK(image_formats(context).empty());
    check_throws<ArgumentError>([&] { Image(context, {1, 1}, {}, {.name = "photo"}); }, {"'photo'", "has no images"});
}

TEST_CASE("empty images and regions are ordinary [small]") {
    Image empty(shared_context(), {0, 4}, one_float);
    empty.upload(Floats{});
    empty.copy_from(BufferGPU<float>(shared_context()));
    CHECK(empty.download<float>().empty());

    Image image = counting_image({2, 1});
    image.fill({9}, ImageRegion{{2, 0}, {0, 1}});
    image.copy_from(empty, ImageRegion{{}, {0, 1}});
    CHECK(image.download<float>() == Floats{0, 1});
}

TEST_CASE("an image can be moved and released, and can outlive its context") {
    const Context context;
    Image first = counting_image({2, 1}, context);
    Image second = std::move(first);
    CHECK(first.is_released()); // NOLINT(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
    second = counting_image({3, 1}, context);
    CHECK(context.stats().live_buffers == 1);
    context.release();
    check_throws<ArgumentError>([&] { second.fill({}); }, {"image 'counting' has been released"});
    CHECK(counting_image({2, 1}, Context()).download<float>() == Floats{0, 1});
}
