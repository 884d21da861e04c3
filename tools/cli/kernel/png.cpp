// libpng's simplified interface converts gamma and multiplies by alpha. Kernels need the stored samples, so this uses
// the full one.

#include "png.hpp"

#include <png.h>

#include <cmath>
#include <csetjmp>

namespace clbuf::cli {
namespace {

/// libpng's state for reading or writing one file.
class PngCodec {
public:
    enum class Direction { read, write };

    explicit PngCodec(Direction direction)
        : direction_(direction), png((direction == Direction::read ? png_create_read_struct : png_create_write_struct)(
                                     PNG_LIBPNG_VER_STRING, &error_, on_error, [](png_structp, png_const_charp) {})),
          info(png_create_info_struct(png)) {
        if (info == nullptr) {
            reject("cannot start libpng");
        }
    }
    PngCodec(const PngCodec&) = delete;
    PngCodec& operator=(const PngCodec&) = delete;
    ~PngCodec() {
        direction_ == Direction::read ? png_destroy_read_struct(&png, &info, nullptr)
                                      : png_destroy_write_struct(&png, &info);
    }

    /// Turns libpng's errors into exceptions. It leaves `calls` by a jump, so they must hold nothing with a destructor.
    void run(const auto& calls) {
        if (setjmp(png_jmpbuf(png)) != 0) { // NOLINT(cert-err52-cpp): libpng's only way to report an error
            reject("{}", error_);
        }
        calls();
    }

private:
    static void on_error(png_structp failed, png_const_charp message) {
        *static_cast<std::string*>(png_get_error_ptr(failed)) = message;
        png_longjmp(failed, 1);
    }

    Direction direction_;
    std::string error_;

public:
    png_structp png;
    png_infop info;
};

std::vector<png_bytep> row_starts(Array& array) {
    std::vector<png_bytep> rows(array.shape.front());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        rows[row] = reinterpret_cast<png_bytep>(&array.bytes[row * (array.bytes.size() / rows.size())]);
    }
    return rows;
}

Array quantised(const Array& floats) {
    constexpr long double top = 65535;
    Array samples{Layout::number('u', 2), floats.shape, std::string(2 * floats.items(), '\0')};
    fill_numbers(samples, [&](std::size_t index, auto) {
        const long double value = floats.number(floats.item.fields.front(), index);
        const long double level = std::round(top * value);
        if (std::isnan(level) || level < 0 || level > top) {
            reject("a PNG holds floats from 0 to 1, but one is {:.7g}; save it as .npy", static_cast<double>(value));
        }
        return level;
    });
    return samples;
}

} // namespace

Array parse_png(std::string_view bytes, std::size_t limit) {
    PngCodec file(PngCodec::Direction::read);
    file.run([&] {
        png_set_read_fn(file.png, &bytes, [](png_structp png, png_bytep into, std::size_t size) {
            auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
            if (rest.size() < size) {
                png_error(png, "the file ends too soon");
            }
            rest.remove_prefix(rest.copy(reinterpret_cast<char*>(into), size));
        });
        png_read_info(file.png, file.info);
        png_set_expand(file.png); // palettes, samples of under 8 bits, and a transparent colour
        if ((png_get_color_type(file.png, file.info) & PNG_COLOR_MASK_ALPHA) != 0 ||
            png_get_valid(file.png, file.info, PNG_INFO_tRNS) != 0) {
            png_set_gray_to_rgb(file.png);
        }
        png_set_swap(file.png);
        png_set_interlace_handling(file.png);
        png_read_update_info(file.png, file.info);
    });
    Array array{Layout::number('u', png_get_bit_depth(file.png, file.info) / 8),
                {png_get_image_height(file.png, file.info), png_get_image_width(file.png, file.info)}};
    if (const std::size_t channels = png_get_channels(file.png, file.info); channels > 1) {
        array.shape.push_back(channels);
    }
    const std::size_t size = volume(array.shape, array.item.size);
    if (size > limit) {
        reject("its {} bytes of pixels exceed the device's limit of {}", size, limit);
    }
    array.bytes.resize(size);
    std::vector<png_bytep> rows = row_starts(array);
    file.run([&] { png_read_image(file.png, rows.data()); });
    return array;
}

std::string to_png(const Array& array) {
    const std::size_t channels = array.shape.size() == 2 ? 1 : array.shape.size() == 3 ? array.shape.back() : 0;
    const Field& field = array.item.fields.front();
    if ((channels != 1 && channels != 3 && channels != 4) || array.item.is_record() || array.item.is_opaque() ||
        (field.kind != 'f' && (field.kind != 'u' || field.size > 2))) {
        reject("a PNG holds H x W pixels of 1, 3 or 4 channels of uint8, uint16 or floats, not {}; save it as .npy",
               array.type_name());
    }
    Array samples = field.kind == 'f' ? quantised(array) : array;
    std::vector<png_bytep> rows = row_starts(samples);
    const int colour = channels == 1 ? PNG_COLOR_TYPE_GRAY : channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA;
    std::string bytes;
    PngCodec file(PngCodec::Direction::write);
    file.run([&] {
        const auto append = [](png_structp png, png_bytep from, std::size_t size) {
            static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(from), size);
        };
        png_set_write_fn(file.png, &bytes, append, [](png_structp) {});
        png_set_IHDR(file.png, file.info, static_cast<png_uint_32>(array.shape[1]),
                     static_cast<png_uint_32>(array.shape[0]), static_cast<int>(8 * samples.item.size), colour,
                     PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_set_rows(file.png, file.info, rows.data());
        png_write_png(file.png, file.info, PNG_TRANSFORM_SWAP_ENDIAN, nullptr);
    });
    return bytes;
}

} // namespace clbuf::cli
