#pragma once

#include <filesystem>
#include <string_view>

namespace clbuf::cli {

/// Throws unless `write_whole` could write there, so that a long job fails before it starts.
void require_writable(const std::filesystem::path& path);

/// Creates or replaces a file in one step: after any failure, what was there before is untouched.
void write_whole(const std::filesystem::path& path, std::string_view bytes);

} // namespace clbuf::cli
