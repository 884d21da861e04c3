#include "array_files.hpp"

#include "../whole_file.hpp"
#include "npy.hpp"
#include "png.hpp"

#include <fstream>

namespace clbuf::cli {

bool is_array_file(const std::filesystem::path& path) {
    return extension_of(path) == ".npy" || extension_of(path) == ".png";
}

Array read_array(const std::filesystem::path& path, std::size_t limit) {
    try {
        std::error_code error;
        const std::size_t size = file_size(path, error);
        if (error) {
            reject("{}", error.message());
        }
        if (size > limit) {
            reject("its {} bytes exceed the device's limit of {}", size, limit);
        }
        std::string bytes(size, '\0');
        if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
            reject("{}", std::generic_category().message(errno));
        }
        return extension_of(path) == ".png" ? parse_png(bytes, limit) : parse_npy(std::move(bytes));
    } catch (const std::runtime_error& error) {
        reject("cannot read '{}': {}", path.string(), error.what());
    }
}

void write_array(const std::filesystem::path& path, const Array& array) {
    std::string bytes;
    try {
        bytes = extension_of(path) == ".png" ? to_png(array) : to_npy(array);
    } catch (const std::runtime_error& error) {
        reject("cannot write '{}': {}", path.string(), error.what());
    }
    write_whole(path, bytes);
}

} // namespace clbuf::cli
