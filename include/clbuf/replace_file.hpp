#pragma once

#include <clbuf/export.hpp>

#include <filesystem>
#include <functional>
#include <string_view>

namespace clbuf {

/// Creates or replaces a regular file in one step. If the write fails or the process is killed, the old file is left as
/// it was. The new file keeps the old one's permissions, and through a symbolic link it is the target that is replaced.
/// Throws `std::system_error`.
CLBUF_API void replace_file(const std::filesystem::path& path, std::string_view bytes);

/// Does the same with contents that `write` puts in the file whose path it is given.
CLBUF_API void replace_file_with(const std::filesystem::path& path,
                                 const std::function<void(const std::filesystem::path&)>& write);

} // namespace clbuf
