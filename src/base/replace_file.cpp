#include "base/text.hpp"

#include <clbuf/replace_file.hpp>

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <fstream>
#include <memory>
#include <random>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

namespace clbuf {
namespace {

void require_written(bool succeeded, const std::filesystem::path& path) {
    if (!succeeded) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
    }
}

} // namespace

void replace_file_with(const std::filesystem::path& path,
                       const std::function<void(const std::filesystem::path&)>& write) {
    const std::filesystem::path target = weakly_canonical(absolute(path));
    const std::string draft = target.parent_path() / fmt::format(".clbuf-{}", std::random_device()());

    // A file with no name vanishes however the process ends. Some file systems, such as NFS, do not offer that.
    const int unnamed = open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
        unnamed >= 0 ? fdopen(unnamed, "wb") : std::fopen(draft.c_str(), "wbxe"), std::fclose);
    require_written(file != nullptr, path);
    if (struct stat old{}; stat(target.c_str(), &old) == 0) {
        fchmod(fileno(file.get()), old.st_mode);
    }
    try {
        const std::string reachable_as = unnamed >= 0 ? fmt::format("/proc/self/fd/{}", unnamed) : draft;
        write(reachable_as);
        require_written(fsync(fileno(file.get())) == 0, path);
        if (unnamed >= 0) {
            require_written(linkat(AT_FDCWD, reachable_as.c_str(), AT_FDCWD, draft.c_str(), AT_SYMLINK_FOLLOW) == 0,
                            path);
        }
        require_written(std::rename(draft.c_str(), target.c_str()) == 0, path);
    } catch (...) {
        unlink(draft.c_str());
        throw;
    }
}

void replace_file(const std::filesystem::path& path, std::string_view bytes) {
    replace_file_with(path, [&](const std::filesystem::path& draft) {
        std::ofstream out(draft, std::ios::binary);
        require_written(out.write(bytes.data(), std::ssize(bytes)).flush().good(), path);
    });
}

} // namespace clbuf
