#include "kernel/guard.hpp"

#include "buffer/checks.hpp"
#include "context/transfers.hpp"
#include "kernel/margin_values.hpp"

namespace clbuf::detail {
namespace {

std::vector<std::byte> bytes_at(Place place, std::size_t size, std::string_view name) {
    std::vector<std::byte> bytes(size);
    download(place, bytes.data(), size, name);
    return bytes;
}

} // namespace

ViewGuard::ViewGuard(const Device& device, const KernelInfo& kernel, std::size_t index, const RawView& view,
                     bool writable, Margins margins)
    : culprit_(fmt::format("kernel '{}', parameter '{}'", kernel.name, kernel.parameters[index].declaration())),
      view_(view), index_(index), writable_(writable), margins_(margins),
      width_(round_up(std::max(16 * kib, 2 * element_bytes(view)), device.base_alignment)) {}

void ViewGuard::prepare(Storage& scratch) {
    Storage& original = storage_of(view_);
    const std::size_t size = view_.size_bytes();
    const std::size_t element = element_bytes(view_);
    // The host may be barred from reading an adopted buffer, but not its copy.
    const Place copy{&scratch, width_};
    Submitter(scratch, original).copy(copy, {&original, Access::offset_bytes(view_)}, size, view_.name());
    if (writable_ && std::max(margins_.before, margins_.after) <= Margin::edge) {
        contents_.resize(2 * element);
        download(copy, contents_.data(), element, view_.name());
        download(copy + (size - element), &contents_[element], element, view_.name());
    } else {
        contents_ = bytes_at(copy, size, view_.name());
    }

    const GuardedBytes argument{contents_, view_.type(), element, writable_, index_};
    before_ = margin_values(argument, Side::before, margins_.before, width_);
    after_ = margin_values(argument, Side::after, margins_.after, width_);
    Submitter commands(scratch);
    commands.upload_copy({&scratch}, before_, view_.name());
    commands.upload_copy(copy + size, after_, view_.name());
}

void ViewGuard::inspect(Storage& scratch) const {
    // A download would not wait for a kernel that is meant only to read.
    scratch.engine.drain(current_queue(scratch.engine));
    const auto check_run = [&](std::size_t from, const std::vector<std::byte>& expected) {
        const std::vector<std::byte> found = bytes_at({&scratch, width_ + from}, expected.size(), view_.name());
        if (found != expected) {
            report(static_cast<std::ptrdiff_t>(from) + (std::ranges::mismatch(found, expected).in1 - found.begin()));
        }
    };
    check_run(view_.size_bytes(), after_);
    // This margin is searched outwards from the view too.
    if (const std::vector<std::byte> found = bytes_at({&scratch}, width_, view_.name()); found != before_) {
        report(found.rbegin() - std::mismatch(found.rbegin(), found.rend(), before_.rbegin()).first - 1);
    }
    if (!writable_) {
        check_run(0, contents_);
    }
}

void ViewGuard::report(std::ptrdiff_t byte) const {
    const auto size = static_cast<std::ptrdiff_t>(element_bytes(view_));
    const std::ptrdiff_t element = byte >= 0 ? byte / size : (byte + 1) / size - 1;
    const Storage& storage = storage_of(view_);
    const std::string target = view_.size_bytes() == storage.size
                                   ? storage.title()
                                   : fmt::format("the view from element {} of {}",
                                                 Access::offset_bytes(view_) / storage.element_bytes, storage.title());
    if (byte >= 0 && std::cmp_less(byte, view_.size_bytes())) {
        fail<OutOfBounds>("{}: wrote to {}, which is const, at offset {}", culprit_, target, element);
    }
    fail<OutOfBounds>("{}: wrote {} of {}, at offset {}; it has {} elements of {} bytes", culprit_,
                      byte >= 0 ? "past the end" : "before the start", target, element, view_.count(), size);
}

} // namespace clbuf::detail
