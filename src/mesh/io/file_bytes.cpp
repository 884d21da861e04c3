#include "file_bytes.hpp"

#include "../geometry/host_memory.hpp"
#include "formats.hpp"

#include <clbuf/mesh/threads.hpp>

#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace clbuf::mesh::detail {

namespace {

[[noreturn]] void fail_to_read(int error_number) {
    throw FormatError("cannot read the file: " + std::generic_category().message(error_number));
}

} // namespace

FileBytes FileBytes::open(const std::filesystem::path& path) {
    FileBytes bytes({});
    std::error_code error;
    bytes.size_ = std::filesystem::file_size(path, error);
    if (error) {
        fail_to_read(error.value());
    }
    bytes.file_.reset(std::fopen(path.c_str(), "rbe"));
    if (!bytes.file_) {
        fail_to_read(errno);
    }
    return bytes;
}

std::string_view FileBytes::part(std::size_t offset, std::size_t most, std::string& buffer) const {
    const std::size_t size = std::min(most, size_ - offset);
    if (!file_) {
        return {in_memory_ + offset, size};
    }
    buffer.resize(size);
    read(offset, size, buffer.data());
    return buffer;
}

std::string_view FileBytes::whole() {
    if (file_) {
        const MemoryClaim claim(size_);
        copy_ = std::make_unique_for_overwrite<char[]>(size_);
        fault_in(copy_.get(), size_);
        parallel_for(size_, std::size_t{1} << 20,
                     [&](std::size_t begin, std::size_t end) { read(begin, end - begin, copy_.get() + begin); });
        in_memory_ = copy_.get();
        file_.reset();
    }
    return {in_memory_, size_};
}

void FileBytes::read(std::size_t offset, std::size_t size, char* to) const {
    for (std::size_t done = 0; done < size;) {
        const ssize_t got = pread(fileno(file_.get()), to + done, size - done, static_cast<off_t>(offset + done));
        if (got > 0) {
            done += got;
        } else if (got == 0) {
            throw FormatError("the file shrank while it was being read");
        } else if (errno != EINTR) {
            fail_to_read(errno);
        }
    }
}

} // namespace clbuf::mesh::detail
