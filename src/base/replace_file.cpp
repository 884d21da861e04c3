#include "base/text.hpp"
#include "os/os.hpp"

#include <clbuf/replace_file.hpp>

#include <cerrno>
#include <fstream>
#include <random>

namespace clbuf {

void replace_file_with(const std::filesystem::path& path,
                       const std::function<void(const std::filesystem::path&)>& write) {
    os::replace_file(path, fmt::format(".clbuf-{}", std::random_device()()), write);
}

void replace_file(const std::filesystem::path& path, std::string_view bytes) {
    replace_file_with(path, [&](const std::filesystem::path& draft) {
        if (std::ofstream out(draft, std::ios::binary); !out.write(bytes.data(), std::ssize(bytes)).flush()) {
            throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
        }
    });
}

} // namespace clbuf
