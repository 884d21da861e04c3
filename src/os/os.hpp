#pragma once

// The rest of the operating-system layer, which only the core uses. posix.cpp and windows.cpp each define all of it.

#include <clbuf/os.hpp>

#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace clbuf::os {

/// What stands between the folders of a list such as PATH.
extern const char list_separator;

/// Sets an environment variable of this process, and of those that it starts. The value is UTF-8.
void set_variable(const char* name, const std::string& value);

/// The folder where this user's programs keep their caches; empty if there is none.
std::filesystem::path user_cache_folder();

/// How the OpenCL driver spells an absolute path, with forward slashes.
std::string name_for_driver(const std::filesystem::path& path);

/// Whether this is a regular file, not a link, and belongs to this user.
bool is_own_file(const std::filesystem::path& path);

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// Makes a file that did not exist, for this user alone. After a failure it is null, and `errno` says why.
File create_private_file(const std::filesystem::path& path);

/// Does the work of `replace_file_with`. The new contents go through a file named `draft_name` beside the old one.
void replace_file(const std::filesystem::path& path, const std::string& draft_name,
                  const std::function<void(const std::filesystem::path&)>& write);

using Hook = void (*)();

/// Has `hook` called in each child that is forked from now on.
void call_after_fork(Hook hook);

/// Has `hook` called at exit, while the statics that drivers have made so far are whole. Always pass the same hook.
void call_at_exit(Hook hook);

/// Does that when this thread ends, which for the one that calls `exit` is before any static is destroyed.
void call_at_exit_once_thread_ends(Hook hook) noexcept;

/// Whether the exit has already killed the other threads, as Windows does before it destroys a DLL's statics.
#ifdef _WIN32
bool threads_are_gone() noexcept;
#else
constexpr bool threads_are_gone() noexcept {
    return false;
}
#endif

} // namespace clbuf::os
