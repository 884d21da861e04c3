#include "file_bytes.hpp"

#include "../geometry/host_memory.hpp"
#include "formats.hpp"

#include <clbuf/mesh/threads.hpp>

#include <system_error>

namespace clbuf::mesh::detail {

namespace {

[[noreturn]] void fail_to_read(const std::system_error& error) {
    throw FormatError("cannot read the file: " + error.code().message());
}

} // namespace

FileBytes FileBytes::open(const std::filesystem::path& path) {
    FileBytes bytes({});
    try {
        bytes.size_ = std::filesystem::file_size(path);
        bytes.file_ = std::make_unique<os::InputFile>(path);
    } catch (const std::system_error& error) {
        fail_to_read(error);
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
    try {
        for (std::size_t done = 0; done < size;) {
            const std::size_t got = file_->read_some(offset + done, {to + done, size - done});
            if (got == 0) {
                throw FormatError("the file shrank while it was being read");
            }
            done += got;
        }
    } catch (const std::system_error& error) {
        fail_to_read(error);
    }
}

} // namespace clbuf::mesh::detail
