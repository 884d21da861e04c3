#include "memory/sub_buffers.hpp"

#include "base/immortal.hpp"

#include <list>
#include <mutex>

namespace clbuf::detail {
namespace {

/// Sub-buffers whose allocation is gone, but that lie under one that the host still holds.
struct Stranded {
    std::mutex mutex;
    std::list<SubBuffers> all;
};

bool is_held_elsewhere(const cl::Buffer& handle) noexcept {
    cl_uint references = 1;
    handle.getInfo(CL_MEM_REFERENCE_COUNT, &references);
    return references > 1;
}

} // namespace

SubBuffers::~SubBuffers() {
    shed();
    if (root_() == nullptr) {
        return;
    }
    auto& stranded = immortal<Stranded>();
    const std::lock_guard lock(stranded.mutex);
    stranded.all.remove_if([](SubBuffers& older) {
        older.shed();
        return older.count() <= 1;
    });
    if (count() > 1) {
        SubBuffers& heir = stranded.all.emplace_back(cl::Buffer());
        heir.cache_.swap(cache_);
        heir.stack_.swap(stack_);
    }
}

const cl::Buffer& SubBuffers::at(std::size_t offset, std::size_t size, std::size_t& created) {
    if (const auto found = cache_.find({offset, size}); found != cache_.end()) {
        return found->second;
    }
    const cl_buffer_region region{offset, size};
    cl_int status = CL_SUCCESS;
    cl::Buffer handle = root_.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    check(status, "clCreateSubBuffer");
    ++created;
    return stack_.emplace_back(cache_.try_emplace({offset, size}, std::move(handle)).first)->second;
}

std::size_t SubBuffers::shed() noexcept {
    const std::size_t before = count();
    for (; !stack_.empty() && !is_held_elsewhere(stack_.back()->second); stack_.pop_back()) {
        cache_.erase(stack_.back());
    }
    return before - count();
}

} // namespace clbuf::detail
