#include "images.hpp"

#include "values.hpp"
#include "views.hpp"

namespace clbuf::python {
namespace {

ImageFormat to_image_format(py::handle given) {
    const py::list words = text_object(to_text(given, "format")).attr("split")();
    if (words.size() != 2) {
        refuse_argument("format", "the channels and their type, such as 'rgba unorm8'", given);
    }
    return {static_cast<Channels>(to_choice(words[0], "a format's channels", {"r", "rg", "rgba", "bgra"})),
            static_cast<ChannelType>(to_choice(words[1], "a format's type",
                                               {"float32", "float16", "unorm8", "unorm16", "snorm8", "snorm16", "uint8",
                                                "uint16", "uint32", "int8", "int16", "int32"}))};
}

py::dtype channel_dtype(const ImageFormat& format) {
    // In the order of ChannelType.
    constexpr std::array names{"f4", "f2", "u1", "u2", "i1", "i2", "u1", "u2", "u4", "i1", "i2", "i4"};
    return py::dtype(names.at(static_cast<std::size_t>(format.type)));
}

/// NumPy puts the width last.
ImageSize to_image_size(const Shape& shape) {
    if (shape.size() != 2 && shape.size() != 3) {
        refuse_argument("the shape of the pixels", "(height, width) or (depth, height, width)", shape_object(shape));
    }
    return shape.size() == 2 ? ImageSize(shape[1], shape[0]) : ImageSize(shape[2], shape[1], shape[0]);
}

/// A single channel has no axis of its own.
Shape array_shape(const ImageSize& size, const ImageFormat& format) {
    const std::array all{size.depth, size.height, size.width, format.channel_count()};
    return {all.begin() + (size.dimensions == 2 ? 1 : 0), all.end() - (format.channel_count() == 1 ? 1 : 0)};
}

ImageRegion to_region(py::handle given, const ImageSize& whole) {
    if (given.is_none()) {
        return {.size = whole};
    }
    const Shape lengths = array_shape(whole, {.channels = Channels::r});
    const py::tuple box = from_package("clbuf._arrays", "box_of")(given, shape_object(lengths));
    const std::vector<std::size_t> starts = to_counts(box[0], "region");
    const std::vector<std::size_t> sizes = to_counts(box[1], "region");
    ImageRegion region{.size = to_image_size({sizes.begin(), sizes.end()})};
    std::copy(starts.rbegin(), starts.rend(), region.origin.begin());
    return region;
}

void upload_pixels(PyImage& self, Given pixels, Given region) {
    Call call;
    Image& image = call.reading(self.held);
    const ImageRegion box = to_region(region, image.size());
    const py::array array = to_array(pixels, "pixels", channel_dtype(image.format()));
    if (const Shape wanted = array_shape(box.size, image.format()); shape_of(array) != wanted) {
        refuse_argument("the shape of the pixels", std::string(py::repr(shape_object(wanted))), array.attr("shape"));
    }
    const HostInput channels(array.data(), array.size(), image.format().value_type());
    without_gil([&] { image.upload(channels, box); });
}

py::object download_pixels(PyImage& self, Given region) {
    Call call;
    const Image& image = call.reading(self.held);
    const ImageRegion box = to_region(region, image.size());
    py::array array = new_array(channel_dtype(image.format()), array_shape(box.size, image.format()));
    const HostOutput channels(array.mutable_data(), array.size(), image.format().value_type());
    without_gil([&] { image.download(channels, box); });
    return array;
}

PyImage make_image(Given context, const Shape& shape, const ImageFormat& format, Given name, bool is_zeroed) {
    Call call;
    const Handle<Context> held = call.context(context);
    const ImageSize size = to_image_size(shape);
    const ImageOptions options{to_text(name, "name")};
    return {hold("the image", held, without_gil([&] {
                     return is_zeroed ? Image(held->get(), size, format, options)
                                      : Image(held->get(), size, format, uninitialized, options);
                 }))};
}

PyImage image_of_pixels(Given context, Given pixels, Given format, Given name) {
    const ImageFormat chosen = to_image_format(format);
    const py::array array = to_array(pixels, "pixels", channel_dtype(chosen));
    Shape shape = shape_of(array);
    if (chosen.channel_count() > 1 && !shape.empty()) {
        shape.pop_back();
    }
    PyImage image = make_image(context, shape, chosen, name, false);
    upload_pixels(image, array, py::none());
    return image;
}

PyImage image_of_zeros(Given context, Given shape, Given format, Given name) {
    const std::vector<std::size_t> lengths = to_counts(shape, "shape");
    return make_image(context, {lengths.begin(), lengths.end()}, to_image_format(format), name, true);
}

void fill_pixels(PyImage& self, Given colour, Given region) {
    Call call;
    Image& image = call.reading(self.held);
    const ImageRegion box = to_region(region, image.size());
    const py::array given = to_array(colour, "colour", py::dtype("f8"));
    if (given.size() != 4) {
        refuse_argument("colour", "a red, green, blue and alpha", colour);
    }
    std::array<double, 4> channels{};
    std::copy_n(static_cast<const double*>(given.data()), channels.size(), channels.begin());
    without_gil([&] { image.fill(channels, box); });
}

void copy_into_image(PyImage& self, Given source, Given region) {
    Call call;
    Image& image = call.reading(self.held);
    const ImageRegion box = to_region(region, image.size());
    if (py::isinstance<PyImage>(source)) {
        const Image& other = call.reading(source.cast<PyImage&>().held);
        if (other.size() != box.size) {
            throw ArgumentError(
                fmt::format("the source is {}, but the region is {}", other.size().name(), box.size.name()));
        }
        return without_gil([&] { image.copy_from(other, {}, box.origin); });
    }
    const RawView view = to_view(source, "source").in(call);
    without_gil([&] { image.copy_from(view, box); });
}

void copy_out_of_image(PyImage& self, Given target, Given region) {
    Call call;
    const Image& image = call.reading(self.held);
    const ImageRegion box = to_region(region, image.size());
    const RawView view = to_view(target, "target").in(call);
    without_gil([&] { image.copy_to(view, box); });
}

void release_image(PyImage& self) {
    Call call;
    Image& image = call.changing(self.held);
    const WithoutGil released(false);
    image.release();
}

py::object list_formats(Given context, Given dimensions) {
    Call call;
    const std::vector<ImageFormat> formats =
        image_formats(call.context(context)->get(), to_count(dimensions, "dimensions"));
    return list_of(formats, [](const ImageFormat& format) { return text_object(format.name()); });
}

py::object describe_image(PyImage& self) {
    Call call;
    const Image& image = call.reading(self.held);
    return text_object(image.is_released()
                           ? "<clbuf.Image, released>"
                           : fmt::format("<clbuf.Image of {}, {}>", image.size().name(), image.format().name()));
}

} // namespace

void bind_images(py::module_& module) {
    py::class_<PyImage> type(
        module, "Image",
        "Pixels on the device, in a format such as 'rgba unorm8' or 'r float32'.\n\n"
        "Its arrays have the shape ([depth,] height, width[, channels]), with no axis for a "
        "single channel.\nA region is a slice for each axis of the pixels, as in numpy.s_[:2, 1:].");
    refuse_pickling(type);
    type.def(py::init(&image_of_pixels), Entering(), "context"_a, "pixels"_a, "format"_a, py::kw_only(), "name"_a = "");
    define_static(type, "zeros", "Makes an image of zeroes, of the shape ([depth,] height, width).", image_of_zeros,
                  "context"_a, "shape"_a, "format"_a, py::kw_only(), "name"_a = "");
    define_property(type, "shape", "The shape of its arrays.", [](PyImage& self) {
        Call call;
        const Image& image = call.reading(self.held);
        return shape_object(array_shape(image.size(), image.format()));
    });
    define_property(type, "format", "Such as 'rgba unorm8'.",
                    [](PyImage& self) { return text_object(Call().reading(self.held).format().name()); });
    define(type, "upload", "Writes the pixels of a region, or all.", upload_pixels, "pixels"_a, unset("region"));
    define(type, "download", "Waits for the pixels of a region, or for all.", download_pixels, unset("region"));
    define(type, "fill", "Sets pixels to a red, green, blue and alpha, as a kernel would read them.", fill_pixels,
           "colour"_a, unset("region"));
    define(type, "copy_from", "Copies a buffer, view or image of the region's size.", copy_into_image, "source"_a,
           unset("region"));
    define(type, "copy_to", "Copies to a buffer or view of the region's size.", copy_out_of_image, "target"_a,
           unset("region"));
    define(type, "release", "Returns the memory to the pool. Later use is an error.", release_image);
    define(
        type, "__array__", "Downloads a copy.",
        [](PyImage& self, Given dtype, Given copy) {
            if (copy.is(py::bool_(false))) {
                throw ArgumentError("an array of an image is always a copy");
            }
            return from_package("numpy", "asarray")(download_pixels(self, py::none()), dtype);
        },
        unset("dtype"), unset("copy"));
    define(type, "__enter__", "",
           [](PyImage& self) -> py::object { return py::cast(&self, py::return_value_policy::reference); });
    define(type, "__exit__", "", [](PyImage& self, const py::args&) { release_image(self); });
    define(type, "__repr__", "", describe_image);
    define(module, "image_formats", "Lists the formats that the device has for images of 2 or 3 dimensions.",
           list_formats, "context"_a, "dimensions"_a = 2);
}

} // namespace clbuf::python
