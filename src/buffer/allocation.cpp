#include "buffer/allocation.hpp"

#include "context/allocator.hpp"

namespace clbuf::detail {
namespace {

std::shared_ptr<Storage> make_storage(const Context& context, const ValueType& type, const BufferOptions& options) {
    const auto element_bytes = product(options.element_size, type.size);
    if (!element_bytes || *element_bytes == 0) {
        fail("{} cannot have an element size of {} values of {} bytes", buffer_title(options.name),
             options.element_size, type.size);
    }
    return std::make_shared<Storage>(Access::state(context), options, *element_bytes);
}

/// The capacity to grow to, for a storage that needs `needed` bytes.
std::size_t roomy_capacity(const Storage& storage, std::size_t needed) {
    const Engine::Lock lock(storage.engine);
    const Pool& pool = *lock->pool;
    // Near a limit, take half of what is left: growth stays amortised, and other buffers still fit.
    const std::size_t room = std::min(pool.limits().budget - pool.counters().in_use, pool.limits().largest_slab);
    const std::size_t spare = room > needed ? (room - needed) / 2 : 0;
    const std::size_t grown = std::min(storage.capacity + storage.capacity / 2, needed + spare);
    return std::max(needed, grown - grown % storage.element_bytes);
}

/// Sets the size, within the capacity, and gives the new bytes the contents that were asked for.
void set_size(Storage& storage, std::size_t size, Contents contents) {
    Submitter commands(storage);
    require_no_loans(storage, "resize");
    if (!storage.adopted && size != storage.size) {
        storage.end_exposure();
    }
    if (contents == Contents::keep_and_zero && size > storage.size) {
        commands.fill({&storage, storage.size}, size - storage.size, std::array{std::byte{0}}, storage.name);
    } else if (contents == Contents::unspecified && storage.engine.guard && size > 0) {
        // All ones is NaN as a float, and out of range as an index.
        commands.fill({&storage}, size, std::array{std::byte{0xff}}, storage.name);
    }
    storage.size = size;
}

} // namespace

std::size_t bytes_for(const Storage& storage, std::size_t count) {
    const auto bytes = product(count, storage.element_bytes);
    if (!bytes) {
        fail("the size of {} overflows: {} elements of {} bytes", storage.title(), count, storage.element_bytes);
    }
    return *bytes;
}

void reallocate(Storage& storage, std::size_t capacity, Growth growth, bool keeps) {
    if (storage.adopted) {
        fail("{} wraps the host's cl_mem, and cannot grow from {} to {} elements", storage.title(),
             storage.capacity / storage.element_bytes, capacity / storage.element_bytes);
    }
    {
        const Engine::Lock lock(storage.engine);
        require_no_loans(storage, "resize");
    }
    Storage replacement(storage.context, {.name = storage.name}, storage.element_bytes);
    replacement.capacity = growth == Growth::geometric ? roomy_capacity(storage, capacity) : capacity;
    try {
        allocate(replacement);
    } catch (const OutOfMemory&) {
        if (std::exchange(replacement.capacity, capacity) == capacity) {
            throw;
        }
        allocate(replacement);
    }
    Submitter commands(storage, replacement);
    if (keeps && storage.size > 0) {
        commands.copy({&replacement}, {&storage}, storage.size, storage.name);
    }
    storage.swap_memory(replacement);
}

void resize_storage(Storage& storage, std::size_t size, Contents contents) {
    require_resizable(storage, size);
    if (size > storage.capacity) {
        reallocate(storage, size, Growth::geometric, contents == Contents::keep_and_zero || contents == Contents::keep);
    }
    set_size(storage, size, contents);
}

std::shared_ptr<Storage> allocate_storage(const Context& context, const ValueType& type, std::size_t count,
                                          const BufferOptions& options, Contents contents) {
    auto storage = make_storage(context, type, options);
    storage->capacity = bytes_for(*storage, count);
    // With nothing to write, one visit to the lock is enough.
    const bool writes = contents == Contents::keep_and_zero || storage->engine.guard;
    storage->size = writes ? 0 : storage->capacity;
    allocate(*storage);
    if (writes) {
        set_size(*storage, storage->capacity, contents);
    }
    return storage;
}

std::shared_ptr<Storage> adopt_storage(const Context& context, cl_mem memory, const ValueType& type,
                                       const BufferOptions& options) {
    auto storage = make_storage(context, type, options);
    if (memory == nullptr) {
        fail("cannot adopt a null cl_mem as {}", storage->title());
    }
    const cl::Buffer handle(memory, true);
    const auto size = query<std::size_t>(handle, CL_MEM_SIZE);
    if (query<cl_context>(handle, CL_MEM_CONTEXT) != context.native() ||
        query<cl_mem_object_type>(handle, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER) {
        fail("the cl_mem for {} is not a buffer of this context", storage->title());
    }
    if (size % storage->element_bytes != 0) {
        fail("the cl_mem for {} has {} bytes, which is not a whole number of {}-byte elements", storage->title(), size,
             storage->element_bytes);
    }
    storage->adopted = std::make_unique<Storage::Adopted>(handle, context.device());
    storage->exposed[{0, size}] = handle;
    storage->usage.exposed_on = storage->home = &storage->engine.first_queue();
    storage->size = storage->capacity = size;
    storage->attach(Engine::Lock(storage->engine), &storage->adopted->block);
    return storage;
}

Scratch::Scratch(const Storage& neighbour, std::size_t bytes, std::string purpose)
    : Storage(neighbour.context, {.name = std::move(purpose)}) {
    size = capacity = bytes;
    allocate(*this);
}

} // namespace clbuf::detail
