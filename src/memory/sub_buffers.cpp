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

SubBuffers::SubBuffers(cl::Buffer root, const Device& device)
    : root_(std::move(root)), minds_overlaps_(device.quirks.minds_overlaps) {}

SubBuffers::~SubBuffers() {
    evict();
    if (root_() == nullptr) {
        return;
    }
    auto& stranded = immortal<Stranded>();
    const std::lock_guard lock(stranded.mutex);
    stranded.all.remove_if([](SubBuffers& older) {
        older.evict();
        return older.count() <= 1;
    });
    if (count() > 1) {
        SubBuffers& heir = stranded.all.emplace_back(cl::Buffer(), Device());
        heir.minds_overlaps_ = minds_overlaps_;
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

void SubBuffers::review(const OrderedQueue& queue, std::size_t live_buffers) noexcept {
    const std::size_t added = count() - count_left_;
    const std::size_t deeper = coverage_.deepest() - depth_left_;
    const std::size_t most = 4096 + 2 * live_buffers;
    filled_by_ = &queue;
    if (minds_overlaps_ ? added > 2 * most || deeper > 64 : added > most || deeper > 512) {
        due_ = Eviction::now;
    } else if (minds_overlaps_ && (added > most || deeper > 12) && count() >= postponed_until_count_) {
        due_ = Eviction::when_idle;
    }
}

void SubBuffers::review_before_lending(const OrderedQueue& queue, std::size_t offset, std::size_t size) noexcept {
    if (minds_overlaps_ && coverage_.deepest() > 32 && !cache_.contains({offset, size})) {
        filled_by_ = &queue;
        due_ = Eviction::now;
    }
}

void SubBuffers::postpone() noexcept {
    due_ = Eviction::not_due;
    postponed_until_count_ = count() + 8;
}

void SubBuffers::evict(const Coverage& busy) noexcept {
    Coverage staying;
    auto first_staying = stack_.end();
    for (std::size_t index = stack_.size(); index-- > 0;) {
        const Cache::iterator entry = stack_[index];
        const auto [offset, size] = entry->first;
        if (minds_overlaps_ &&
            (busy.reaches(offset, size) || staying.reaches(offset, size) || is_held_elsewhere(entry->second))) {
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
    due_ = Eviction::not_due;
    postponed_until_count_ = 0;
}

} // namespace clbuf::detail
