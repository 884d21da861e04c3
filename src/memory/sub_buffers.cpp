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
        SubBuffers& heir = stranded.all.emplace_back(cl::Buffer(), minds_overlaps_);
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
    coverage_.add(offset, size);
    return stack_.emplace_back(cache_.try_emplace({offset, size}, std::move(handle)).first)->second;
}

SubBuffers::Clutter SubBuffers::clutter(std::size_t live_buffers) const noexcept {
    const std::size_t added = count() - count_left_;
    const std::size_t deeper = coverage_.deepest() - depth_left_;
    const std::size_t most = 4096 + 2 * live_buffers;
    if (!minds_overlaps_) {
        return added > most || deeper > 512 ? Clutter::much : Clutter::none;
    }
    if (added > 2 * most || deeper > 64) {
        return Clutter::much;
    }
    return added > most || deeper > 12 ? Clutter::some : Clutter::none;
}

void SubBuffers::shed() noexcept {
    Coverage staying;
    auto first_staying = stack_.end();
    for (std::size_t index = stack_.size(); index-- > 0;) {
        const Cache::iterator entry = stack_[index];
        const auto [offset, size] = entry->first;
        if (minds_overlaps_ && (staying.reaches(offset, size) || is_held_elsewhere(entry->second))) {
            staying.add(offset, size);
            *--first_staying = entry;
        } else {
            cache_.erase(entry);
        }
    }
    stack_.erase(stack_.begin(), first_staying);
    count_left_ = count();
    depth_left_ = staying.deepest();
    coverage_ = std::move(staying);
}

} // namespace clbuf::detail
