#include "buffer/allocation.hpp"

namespace clbuf {

using namespace detail;

namespace {

/// Resizes the storage behind a view, and returns the new count.
std::size_t resize_behind(const RawView& whole, std::size_t count, Contents contents) {
    Storage& storage = storage_of(whole);
    Submitter commands(storage.engine);
    resize_storage(commands, storage, bytes_for(storage, count), contents);
    return count;
}

} // namespace

Buffer::Buffer(const Context& context, ValueType type, std::size_t count, const BufferOptions& options)
    : whole_(allocate_storage(context, type, count, options, Contents::keep_and_zero), type, options.element_size,
             count) {}

Buffer::Buffer(const Context& context, ValueType type, std::size_t count, Uninitialized, const BufferOptions& options)
    : whole_(allocate_storage(context, type, count, options, Contents::unspecified), type, options.element_size,
             count) {}

Buffer::Buffer(const Context& context, cl_mem memory, ValueType type, const BufferOptions& options)
    : whole_(adopt_storage(context, memory, type, options), type, options.element_size, 0) {
    whole_.count_ = capacity();
}

Buffer& Buffer::operator=(Buffer&& other) noexcept {
    if (this != &other) {
        release();
        whole_ = std::move(other.whole_);
    }
    return *this;
}

Buffer::~Buffer() {
    release();
}

void Buffer::release() noexcept {
    if (is_released()) {
        return;
    }
    Storage& storage = *whole_.storage_;
    if (process_is_exiting()) {
        storage.released = true;
        abandon(new (std::nothrow) std::shared_ptr(whole_.storage_));
        return;
    }
    const std::lock_guard lock(storage.engine.mutex);
    if (!storage.engine.released && storage.loans.empty()) {
        storage.free_memory();
    }
    storage.released.store(true, std::memory_order_relaxed);
}

bool Buffer::is_released() const noexcept {
    return !whole_.storage_ || whole_.storage_->released.load(std::memory_order_relaxed);
}

const RawView& Buffer::whole() const {
    storage_of(whole_);
    return whole_;
}

std::size_t Buffer::capacity() const {
    const Storage& storage = storage_of(whole_);
    return storage.capacity / storage.element_bytes;
}

HostAccess Buffer::host_access() const {
    return storage_of(whole_).host_access;
}

Queue Buffer::queue() const {
    const Storage& storage = storage_of(whole_);
    const auto lock = storage.engine.enter();
    return Access::make<Queue>(std::make_shared<QueueState>(storage.context->engine, *storage.home));
}

void Buffer::resize(std::size_t count) {
    whole_.count_ = resize_behind(whole_, count, Contents::keep_and_zero);
}

void Buffer::resize(std::size_t count, Uninitialized) {
    whole_.count_ = resize_behind(whole_, count, Contents::unspecified);
}

void Buffer::extend(std::size_t count) {
    whole_.count_ = resize_behind(whole_, count, Contents::keep);
}

void Buffer::reserve(std::size_t capacity) {
    Storage& storage = storage_of(whole_);
    Submitter commands(storage.engine);
    if (const std::size_t bytes = bytes_for(storage, capacity); bytes > storage.capacity) {
        require_no_loans(storage, "grow");
        reallocate(commands, storage, bytes, Growth::exact, storage.size);
    }
}

void Buffer::shrink_to_fit() {
    Storage& storage = storage_of(whole_);
    Submitter commands(storage.engine);
    if (storage.size < storage.capacity && !storage.adopted) {
        require_no_loans(storage, "shrink");
        reallocate(commands, storage, storage.size, Growth::exact, storage.size);
    }
}

void Buffer::assign(HostInput source) {
    write_from(0, source);
}

void Buffer::append(HostInput source) {
    write_from(count(), source);
}

void Buffer::write_from(std::size_t position, HostInput source) {
    require_host_write(whole_);
    Storage& storage = storage_of(whole_);
    const std::size_t added = elements_in(whole_, source);
    const std::size_t start = position * storage.element_bytes;
    const std::size_t bytes = bytes_for(storage, added);
    Submitter commands(storage.engine);
    resize_storage(commands, storage, bytes_for(storage, position + added),
                   position == 0 ? Contents::overwritten : Contents::keep);
    whole_.count_ = position + added;
    if (bytes > 0) {
        commands.upload({storage.block, start}, source.data, bytes, storage.name);
    }
}

void Buffer::rewind(std::size_t position) {
    if (position > count()) {
        fail("cannot rewind {} to element {}: it has {}", buffer_title(name()), position, count());
    }
    resize(position);
}

} // namespace clbuf
