#include "memory/slab.hpp"

#include "device/lane.hpp"

namespace clbuf::detail {

const cl::Buffer& Slab::sub_buffer(std::size_t offset, std::size_t size, std::size_t& created) {
    constexpr std::size_t generation_size = 1024;
    const std::pair key(offset, size);
    if (const auto found = recent_.find(key); found != recent_.end()) {
        return found->second;
    }

    auto older = older_.extract(key);
    cl::Buffer handle;
    if (older) {
        handle = std::move(older.mapped());
    } else {
        const cl_buffer_region region{offset, size};
        cl_int status = CL_SUCCESS;
        handle = root_.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
        check(status, "clCreateSubBuffer");
        ++created;
    }
    if (recent_.size() == generation_size) {
        older_ = std::exchange(recent_, {});
    }
    return recent_.emplace(key, std::move(handle)).first->second;
}

void Block::end_exposure() noexcept {
    if (usage.exposed_on != nullptr) [[unlikely]] {
        const Stamp raw_commands = std::exchange(usage.exposed_on, nullptr)->issue();
        usage.written.add(raw_commands);
        usage.used.add(raw_commands);
        lent.clear();
    }
}

} // namespace clbuf::detail
