#include "buffer/allocation.hpp"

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

} // namespace

std::size_t bytes_for(const Storage& storage, std::size_t count) {
    const auto bytes = product(count, storage.element_bytes);
    if (!bytes) {
        fail("the size of {} overflows: {} elements of {} bytes", storage.title(), count, storage.element_bytes);
    }
    return *bytes;
}

void reallocate(Submitter& commands, Storage& storage, std::size_t capacity, Growth growth, std::size_t kept) {
    if (storage.adopted) {
        fail("{} wraps the host's cl_mem, and cannot grow from {} to {} elements", storage.title(),
             storage.capacity / storage.element_bytes, capacity / storage.element_bytes);
    }
    Lease lease;
    if (growth == Growth::geometric && storage.capacity > 0) {
        const Pool& pool = *storage.engine.pool;
        // Near a limit, take half of what is left: growth stays amortised, and other buffers still fit.
        const std::size_t room = std::min(pool.limits().budget - pool.counters().in_use, pool.limits().largest_slab);
        const std::size_t spare = room > capacity ? (room - capacity) / 2 : 0;
        const std::size_t grown = std::min(storage.capacity + storage.capacity / 2, capacity + spare);
        if (const std::size_t roomy = grown - grown % storage.element_bytes; roomy > capacity) {
            try {
                lease = commands.allocate(roomy, storage.name);
                capacity = roomy;
            } catch (const OutOfMemory&) {
                lease = commands.allocate(capacity, storage.name);
            }
        }
    }
    if (!lease && capacity > 0) {
        lease = commands.allocate(capacity, storage.name);
    }
    if (kept > 0) {
        commands.copy({lease.get()}, {storage.block}, kept, storage.name);
    }
    storage.block = lease.get();
    storage.lease = std::move(lease);
    storage.capacity = capacity;
}

void resize_storage(Submitter& commands, Storage& storage, std::size_t size, Contents contents) {
    require_no_loans(storage, "resize");
    const bool keeps = contents == Contents::keep_and_zero || contents == Contents::keep;
    if (size > storage.capacity) {
        reallocate(commands, storage, size, Growth::geometric, keeps ? storage.size : 0);
    } else if (storage.lease && size != storage.size) {
        storage.block->end_exposure();
    }
    if (contents == Contents::keep_and_zero && size > storage.size) {
        commands.zero({storage.block, storage.size}, size - storage.size, storage.name);
    } else if (contents == Contents::unspecified && storage.engine.guard && size > 0) {
        // All ones is NaN as a float, and out of range as an index.
        commands.fill({storage.block}, size, std::array{std::byte{0xff}}, storage.name);
    }
    storage.size = size;
}

std::shared_ptr<Storage> allocate_storage(const Context& context, const ValueType& type, std::size_t count,
                                          const BufferOptions& options, Contents contents) {
    auto storage = make_storage(context, type, options);
    Submitter commands(storage->engine);
    try {
        resize_storage(commands, *storage, bytes_for(*storage, count), contents);
    } catch (...) {
        storage->lease.reset(); // while the lock is held
        throw;
    }
    storage->enlist();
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
    // OpenCL has no sub-buffer of a sub-buffer, so views are cut from its parent.
    auto* const parent = query<cl_mem>(handle, CL_MEM_ASSOCIATED_MEMOBJECT);
    storage->adopted = std::make_unique<Storage::Adopted>(parent != nullptr ? cl::Buffer(parent, true) : handle, size,
                                                          context.device(), query<cl_mem_flags>(handle, CL_MEM_FLAGS));
    Block& block = storage->adopted->block;
    block.offset = query<std::size_t>(handle, CL_MEM_OFFSET);
    block.handle = handle;
    block.lent[{0, size}] = handle;
    block.usage.exposed_on = storage->home = &storage->engine.lanes.first();
    storage->block = &block;
    storage->size = storage->capacity = size;
    const auto lock = storage->engine.enter();
    storage->enlist();
    return storage;
}

} // namespace clbuf::detail
