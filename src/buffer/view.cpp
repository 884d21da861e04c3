// Making views, and the operations that stay on the device.

#include "buffer/allocation.hpp"
#include "context/transfers.hpp"

namespace clbuf {

using namespace detail;

namespace {

/// Two contexts share no memory, so the bytes pass through the host, a bounded piece at a time.
void copy_across_contexts(Place to, Place from, std::size_t size) {
    const std::size_t piece_size = std::min(32 * mib, size);
    const auto piece = std::make_unique_for_overwrite<std::byte[]>(piece_size);
    for (std::size_t done = 0; done < size; done += piece_size) {
        download(from + done, piece.get(), std::min(piece_size, size - done), from.storage->name);
        upload(to + done, piece.get(), std::min(piece_size, size - done), to.storage->name);
    }
}

} // namespace

RawView::RawView(Buffer& buffer) : RawView(buffer.whole()) {}

RawView::RawView(const Buffer& buffer) : RawView(buffer.whole()) {
    is_const_ = true;
}

const std::string& RawView::name() const {
    return storage_of(*this).name;
}

Context RawView::context() const {
    return Access::make<Context>(storage_of(*this).context, std::in_place);
}

bool RawView::is_aligned() const {
    const Storage& storage = storage_of(*this);
    const std::size_t start = offset_bytes_ + (storage.adopted ? storage.adopted->block.offset : 0);
    return offset_bytes_ == 0 || (start & (storage.engine.device.base_alignment - 1)) == 0;
}

bool RawView::overlaps(const RawView& other) const noexcept {
    return storage_ == other.storage_ &&
           std::max(offset_bytes_, other.offset_bytes_) <
               std::min(offset_bytes_ + size_bytes(), other.offset_bytes_ + other.size_bytes());
}

bool RawView::same_memory(const RawView& other) const noexcept {
    return storage_ == other.storage_ && offset_bytes_ == other.offset_bytes_ && size_bytes() == other.size_bytes();
}

RawView RawView::view(std::size_t offset, std::size_t count) const {
    require_fit(*this);
    if (!fits(offset, count, count_)) {
        fail("{} elements from element {} do not fit in the {} of {}", count, offset, count_, storage_->title());
    }
    RawView part = *this;
    part.offset_bytes_ += offset * element_bytes(*this);
    part.count_ = count;
    return part;
}

ConstRawView RawView::as_const() const {
    return ConstRawView(*this);
}

RawView RawView::as(ValueType type, std::size_t element_size) const {
    const std::size_t bytes = product(type.size, element_size).value_or(0);
    const std::size_t alignment = type.is_struct() ? 1 : ValueType::of(type.scalar).size;
    if (const Storage& storage = storage_of(*this);
        bytes == 0 || size_bytes() % bytes != 0 || offset_bytes_ % alignment != 0) {
        fail("{} bytes from byte {} of {} cannot be read as elements of {} x {}", size_bytes(), offset_bytes_,
             storage.title(), element_size, type.name());
    }
    RawView retyped = *this;
    retyped.count_ = size_bytes() / bytes;
    retyped.element_size_ = element_size;
    retyped.type_ = type;
    return retyped;
}

void RawView::fill(HostInput pattern) const {
    Storage& storage = storage_of(*this);
    if (!(pattern.size == 1 && pattern.type == type_) && elements_in(*this, pattern) != 1) {
        fail("cannot fill {} with {} values: give one, or one element of {}", storage.title(), pattern.size,
             element_size_);
    }
    bool has_queued_too_many = false;
    {
        Submitter commands(storage);
        const std::size_t in_flight = commands.queue().transfers_in_flight();
        if (const Place place = checked_place(commands.lock(), *this, true); !empty()) {
            commands.fill(place, size_bytes(),
                          {static_cast<const std::byte*>(pattern.data), pattern.size * pattern.type.size},
                          storage.name);
        }
        // A pattern that OpenCL cannot fill with is uploaded, from a copy that stays in flight.
        has_queued_too_many = commands.queue().transfers_in_flight() > std::max(in_flight, most_queued_copies);
    }
    if (has_queued_too_many) {
        storage.engine.drain(current_queue(storage.engine));
    }
}

void RawView::copy_from(const RawView& source) const {
    Storage& storage = storage_of(*this);
    require_same_elements(*this, source);
    if (source.count_ != count_) {
        fail("cannot copy {} elements from {} to a view of {} elements in {}", source.count_, source.storage_->title(),
             count_, storage.title());
    }
    const Place to = checked_place(*this, true);
    const Place from = checked_place(source, false);
    if (empty() || same_memory(source)) {
        return;
    }
    if (&from.storage->engine != &storage.engine) {
        copy_across_contexts(to, from, size_bytes());
    } else if (overlaps(source)) {
        Scratch scratch(storage, size_bytes(), "scratch for an overlapping copy");
        Submitter commands(storage, scratch);
        commands.copy({&scratch}, from, size_bytes(), storage.name);
        commands.copy(to, {&scratch}, size_bytes(), storage.name);
    } else {
        Submitter(storage, *from.storage).copy(to, from, size_bytes(), storage.name);
    }
}

} // namespace clbuf
