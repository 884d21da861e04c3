#include "context/build_settings.hpp"

#include "base/disk_store.hpp"
#include "base/text.hpp"
#include "os/os.hpp"

namespace clbuf::detail {
namespace {

std::vector<std::filesystem::path> default_kernel_folders() {
    std::vector<std::filesystem::path> folders;
    for (const std::string& folder : split(environment("CLBUF_KERNEL_DIR").value_or(""), os::list_separator)) {
        if (!folder.empty()) {
            folders.push_back(os::to_path(folder));
        }
    }
    return folders;
}

} // namespace

BuildSettings::BuildSettings(const ContextOptions& options)
    : cache_folder(options.cache_folder ? *options.cache_folder : default_cache_folder()),
      cache_limit(options.cache_limit),
      kernel_folders(options.kernel_folders ? *options.kernel_folders : default_kernel_folders()) {
    std::error_code error;
    cache_folder = cache_folder.empty() || cache_limit == 0 ? "" : std::filesystem::absolute(cache_folder, error);
    for (std::filesystem::path& folder : kernel_folders) {
        if (!std::filesystem::is_directory(folder, error)) {
            fail("'{}' in {} is not a folder", folder.string(),
                 options.kernel_folders ? "kernel_folders" : "CLBUF_KERNEL_DIR");
        }
        folder = std::filesystem::absolute(folder);
    }
}

} // namespace clbuf::detail
