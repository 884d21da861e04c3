// Making views, and the operations that stay on the device.

#include "buffer/transfers.hpp"

namespace clbuf {

using namespace detail;

namespace {

/// Two contexts share no memory, so the bytes pass through the host, a bounded piece at a time.
void copy_across_contexts(const RawView& to, const RawView& from) {
    constexpr std::size_t piece_size = 32 * mib;
    const auto piece = std::make_unique_for_overwrite<std::byte[]>(std::min(piece_size, to.size_bytes()));
    for (std::size_t done = 0; done == 0 || done < to.size_bytes(); done += piece_size) {
        const std::size_t size = std::min(piece_size, to.size_bytes() - done);
        read_bytes(from, done, piece.get(), size);
        write_bytes(to, done, piece.get(), size);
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
    const std::size_t start = offset_bytes_ + (storage.adopted ? storage.block->offset : 0);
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

RawView RawView::as_const() const {
    RawView constant = *this;
    constant.is_const_ = true;
    return constant;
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
    const Storage& storage = storage_of(*this);
    if (!(pattern.size == 1 && pattern.type == type_) && elements_in(*this, pattern) != 1) {
        fail("cannot fill {} with {} values: give one, or one element of {}", storage.title(), pattern.size,
             element_size_);
    }
    Submitter commands(storage.engine);
    if (const Place place = place_for_writing(*this); !empty()) {
        commands.fill(place, size_bytes(),
                      {static_cast<const std::byte*>(pattern.data), pattern.size * pattern.type.size}, storage.name);
    }
}

void RawView::copy_from(const RawView& source) const {
    const Storage& storage = storage_of(*this);
    const Storage& other = storage_of(source);
    if (source.type_ != type_ || source.count_ != count_ || source.element_size_ != element_size_) {
        fail("cannot copy {} elements of {} x {} from {} to {} elements of {} x {} in {}", source.count_,
             source.element_size_, source.type_.name(), other.title(), count_, element_size_, type_.name(),
             storage.title());
    }
    if (&other.engine != &storage.engine) {
        copy_across_contexts(*this, source);
        return;
    }
    Submitter commands(storage.engine);
    const Place to = place_for_writing(*this);
    const Place from = place_for_reading(source);
    if (empty() || same_memory(source)) {
        return;
    }
    if (overlaps(source)) {
        const Lease scratch = commands.allocate(size_bytes(), "scratch for an overlapping copy");
        commands.copy({scratch.get()}, from, size_bytes(), storage.name);
        commands.copy(to, {scratch.get()}, size_bytes(), storage.name);
    } else {
        commands.copy(to, from, size_bytes(), storage.name);
    }
}

} // namespace clbuf
