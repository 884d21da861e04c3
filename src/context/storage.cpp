#include "context/storage.hpp"

namespace clbuf::detail {
namespace {

/// OpenCL has no sub-buffer of a sub-buffer, so the views of one are cut from its parent.
cl::Buffer root_of(const cl::Buffer& memory) {
    auto* const parent = query<cl_mem>(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    return parent != nullptr ? cl::Buffer(parent, true) : memory;
}

} // namespace

std::string buffer_title(std::string_view name, bool is_image) {
    const std::string_view noun = is_image ? "image" : "buffer";
    return name.empty() ? fmt::format("an unnamed {}", noun) : fmt::format("{} '{}'", noun, name);
}

Storage::Adopted::Adopted(cl::Buffer host_memory, const Device& device)
    : memory(std::move(host_memory)), flags(query<cl_mem_flags>(memory, CL_MEM_FLAGS)),
      slab(root_of(memory), query<std::size_t>(memory, CL_MEM_SIZE), device),
      block{.slab = &slab, .offset = query<std::size_t>(memory, CL_MEM_OFFSET), .size = slab.size} {
    slab.first = &block;
}

void Storage::attach(const Engine::Lock& lock, Block* memory) noexcept {
    block = memory;
    if (block != nullptr) {
        block->owner = this;
        usage.written = block->last_use;
        usage.used = std::move(block->last_use);
    }
    older = std::exchange(lock->newest_buffer, this);
    if (older != nullptr) {
        older->newer = this;
    }
    ++lock->live_buffers;
    attached.store(true, std::memory_order_relaxed);
}

Block* Storage::detach(const Engine::Lock& lock) noexcept {
    released.store(true, std::memory_order_relaxed);
    (newer != nullptr ? newer->older : lock->newest_buffer) = older;
    if (older != nullptr) {
        older->newer = newer;
    }
    --lock->live_buffers;
    if (block != nullptr) {
        end_exposure();
        handle = cl::Buffer();
        block->owner = nullptr;
        block->last_use = std::move(usage.used);
    }
    Block* const memory = std::exchange(block, nullptr);
    attached.store(false, std::memory_order_release);
    return memory;
}

void Storage::release() noexcept {
    if (!attached.load(std::memory_order_acquire)) {
        return;
    }
    RetiredSlabs unpooled;
    std::shared_ptr<Storage> successor; // It may be the last handle, so it outlives the lock.
    {
        const Engine::Lock lock(engine, [this](const Engine::State&) { return !moving; });
        released.store(true, std::memory_order_relaxed);
        if (!loans.empty() || !attached.load(std::memory_order_relaxed)) {
            return;
        }
        if (successor = heir.lock(); successor) [[unlikely]] {
            swap_memory(*successor);
        }
        if (Block* const memory = detach(lock); memory != nullptr && !adopted) {
            Slab& slab = *memory->slab;
            lock->pool->give_back(*memory);
            if (lock->pool->limits().pooling) [[likely]] {
                return;
            }
            unpooled = lock->pool->retire(slab);
        }
    }
    engine.free(std::move(unpooled));
    if (adopted && adopted->slab.sub_buffers.count() > 0) {
        engine.await(adopted->block.last_use); // Sub-buffers must be destroyed in order, so not by their last command.
    }
    adopted.reset();
}

void Storage::swap_memory(Storage& other) noexcept {
    std::swap<Allocation>(*this, other);
    std::swap(capacity, other.capacity);
    std::swap(heir, other.heir);
    for (Storage* const storage : {this, &other}) {
        if (storage->block != nullptr) {
            storage->block->owner = storage;
        }
    }
}

std::string_view Storage::fixed_because() const noexcept {
    if (adopted) {
        return "adopted";
    }
    if (!loans.empty()) {
        return loans.front().mapped ? "mapped" : "borrowed";
    }
    if (!heir.expired()) {
        return "mapped";
    }
    return usage.exposed_on != nullptr ? "exposed by native()" : "";
}

void release_or_abandon(const std::shared_ptr<Storage>& storage) noexcept {
    if (!storage || storage->released.load(std::memory_order_relaxed)) {
        return;
    }
    if (driver_is_gone()) {
        storage->released = true;
        abandon(new (std::nothrow) std::shared_ptr(storage));
        return;
    }
    storage->release();
}

} // namespace clbuf::detail
