#include "context/storage.hpp"

namespace clbuf::detail {

std::string buffer_title(std::string_view name) {
    return name.empty() ? "an unnamed buffer" : fmt::format("buffer '{}'", name);
}

void Storage::enlist() noexcept {
    older = std::exchange(engine.newest_buffer, this);
    if (older != nullptr) {
        older->newer = this;
    }
    ++engine.live_buffers;
}

void Storage::free_memory() noexcept {
    released.store(true, std::memory_order_relaxed);
    block = nullptr;
    lease.reset();
    if (adopted && adopted->slab.sub_buffers.count() > 0) {
        adopted->block.end_exposure();
        adopted->block.await_commands();
        adopted->slab.sub_buffers.shed();
    }
    adopted.reset();
    (newer != nullptr ? newer->older : engine.newest_buffer) = older;
    if (older != nullptr) {
        older->newer = newer;
    }
    --engine.live_buffers;
}

} // namespace clbuf::detail
