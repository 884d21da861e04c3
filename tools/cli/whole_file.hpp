#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace clbuf::cli {

/// Throws unless `write_whole` could write there, so that a long job fails before it starts.
void require_writable(const std::filesystem::path& path);

/// Whether both name one file, through any kind of link. It need not exist yet.
bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second);

/// The extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Throws unless the output named by `option` is none of the inputs, can be written, and has one of the extensions, if
/// any are given.
void check_output(std::string_view option, const std::string& path, std::initializer_list<std::string_view> extensions,
                  std::span<const std::string> inputs);

/// Creates or replaces a file in one step: after any failure, what was there before is untouched.
void write_whole(const std::filesystem::path& path, std::string_view bytes);
/// The same, for a file that `write` puts at the path that it is given.
void write_whole_with(const std::filesystem::path& path,
                      const std::function<void(const std::filesystem::path&)>& write);

} // namespace clbuf::cli
