#include "buffer/allocation.hpp"
#include "context/transfers.hpp"

namespace clbuf {

using namespace detail;

namespace {

/// Resizes the storage behind a view, and returns the new count.
std::size_t resize_behind(const RawView& whole, std::size_t count, Contents contents) {
    Storage& storage = storage_of(whole);
    resize_storage(storage, bytes_for(storage, count), contents);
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
    release_or_abandon(whole_.storage_);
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
    return Access::make<Queue>(
        std::make_shared<QueueState>(Engine::Lock(storage.engine), storage.context->engine, *storage.home));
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
    if (const std::size_t bytes = bytes_for(storage, capacity); bytes > storage.capacity) {
        reallocate(storage, bytes, Growth::exact, true);
    }
}

void Buffer::shrink_to_fit() {
    Storage& storage = storage_of(whole_);
    if (storage.size < storage.capacity && !storage.adopted) {
        reallocate(storage, storage.size, Growth::exact, true);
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
    resize_storage(storage, bytes_for(storage, position + added),
                   position == 0 ? Contents::overwritten : Contents::keep);
    whole_.count_ = position + added;
    if (bytes > 0) {
        detail::upload({&storage, start}, source.data, bytes, storage.name);
    }
}

void Buffer::copy_from(const RawView& source) {
    Storage& storage = storage_of(whole_);
    require_same_elements(whole_, source);
    require_resizable(storage, source.size_bytes());
    if (source.count() > count()) {
        checked_place(source, false); // A source that cannot be read must be found before anything changes.
        whole_.count_ = resize_behind(whole_, source.count(), Contents::overwritten);
    }
    // The source may be a part of this buffer, so shrinking comes last.
    whole_.view(0, source.count()).copy_from(source);
    if (source.count() < count()) {
        resize(source.count());
    }
}

void Buffer::fix_size() {
    storage_of(whole_).resizable = false;
}

void Buffer::rewind(std::size_t position) {
    if (position > count()) {
        fail("cannot rewind {} to element {}: it has {}", buffer_title(name()), position, count());
    }
    resize(position);
}

} // namespace clbuf
