#pragma once

#include <clbuf/context_options.hpp>

namespace clbuf::detail {

/// A context's options for modules, with the environment's values for those that were not set. Paths are absolute.
struct BuildSettings {
    explicit BuildSettings(const ContextOptions& options);

    /// It is empty when there is no disk cache.
    std::filesystem::path cache_folder;
    std::size_t cache_limit;
    std::vector<std::filesystem::path> kernel_folders;
};

} // namespace clbuf::detail
