#include "whole_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

namespace clbuf::cli {
namespace {

[[noreturn]] void fail_writing(const std::filesystem::path& path, int error) {
    throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
}

/// Through a symbolic link, it is the link's target that is replaced.
std::filesystem::path real_destination(const std::filesystem::path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
}

} // namespace

void require_writable(const std::filesystem::path& path) {
    const bool is_there = exists(path);
    if (is_there && !is_regular_file(path)) {
        fail_writing(path, is_directory(path) ? EISDIR : ENOTSUP);
    }
    if ((is_there && access(path.c_str(), W_OK) != 0) ||
        access((real_destination(path).parent_path() / ".").c_str(), W_OK) != 0) {
        fail_writing(path, errno);
    }
}

void write_whole(const std::filesystem::path& path, std::string_view bytes) {
    require_writable(path);
    const auto destination = real_destination(path);
    const auto temporary = destination.parent_path() / ".clbuf-" += std::to_string(std::random_device()());
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(temporary.c_str(), "wbx"), std::fclose);
    if (!file) {
        fail_writing(path, errno);
    }
    std::error_code ignored;
    if (const auto old = status(destination, ignored); exists(old)) {
        permissions(temporary, old.permissions(), ignored);
    }
    if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() || std::fflush(file.get()) != 0 ||
        fsync(fileno(file.get())) != 0 || std::rename(temporary.c_str(), destination.c_str()) != 0) {
        const int error = errno;
        remove(temporary, ignored);
        fail_writing(path, error);
    }
}

} // namespace clbuf::cli
