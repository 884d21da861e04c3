// Moving an image's pixels to and from the host, buffers and other images.

#include "context/transfers.hpp"
#include "buffer/allocation.hpp"
#include "image/checks.hpp"

#include <cstring>

namespace clbuf {

using namespace detail;

namespace {

/// Copying on the calling thread saves the waking of the driver's, which beyond this size no longer shows.
constexpr std::size_t largest_direct_copy = 4 * mib;

enum class Towards { image, buffer };

void copy_pixels(Submitter& commands, Towards towards, Storage& image, const ImageBox& box, Place place) {
    cl_command_queue queue = commands.queue().native();
    cl_mem pixels = commands.handle(image)();
    const Block& block = *place.storage->block;
    const bool names_root = commands.engine().device.quirks.image_copies_need_root;
    cl_mem buffer = names_root ? block.slab->sub_buffers.root() : commands.handle(*place.storage)();
    const std::size_t offset = place.offset + (names_root ? block.offset : 0);
    const std::array uses{Use{&image.usage, towards == Towards::image}, place.use(towards == Towards::buffer)};
    commands.submit(image.label(Label::Kind::copy, box.bytes), uses, [&](cl_event* event) {
        return towards == Towards::image ? clEnqueueCopyBufferToImage(queue, buffer, pixels, offset, box.origin.data(),
                                                                      box.size.data(), 0, nullptr, event)
                                         : clEnqueueCopyImageToBuffer(queue, pixels, buffer, box.origin.data(),
                                                                      box.size.data(), offset, 0, nullptr, event);
    });
}

void copy_with_view(Towards towards, const Image& owner, const Image::Region& region, const RawView& view) {
    Storage& image = storage_of(owner);
    Storage& buffer = storage_of(view);
    const ImageBox box = checked_box(owner, region);
    require_same_context(image, buffer);
    require_pixels(owner, box, view.type(), view.value_count(), buffer.title());
    Submitter commands(image, buffer);
    if (const Place place = checked_place(commands.lock(), view, towards == Towards::buffer); box.bytes > 0) {
        copy_pixels(commands, towards, image, box, place);
    }
}

/// Calls `copy` for each unbroken run of a box's bytes, with its offset in the image, its offset in the box and its
/// size.
void for_each_run(const Storage& image, const ImageBox& box, const auto& copy) {
    const ImageSize& whole = image.image->size;
    const std::size_t rows_in_a_run = box.size[0] == whole.width ? box.size[1] : 1;
    const std::size_t run_bytes = rows_in_a_run * box.size[0] * image.element_bytes;
    for (std::size_t row = 0, done = 0; done < box.bytes; row += rows_in_a_run, done += run_bytes) {
        const std::size_t y = box.origin[1] + row % box.size[1];
        const std::size_t z = box.origin[2] + row / box.size[1];
        copy(((z * whole.height + y) * whole.width + box.origin[0]) * image.element_bytes, done, run_bytes);
    }
}

/// Copies on this thread if the host can reach the pixels, and they are few. Otherwise it runs `enqueue`, which is
/// clEnqueueWriteImage or clEnqueueReadImage, and waits for it.
template <class Void>
void transfer_pixels(const Image& owner, const Image::Region& region, HostRange<Void> host, const auto& enqueue) {
    constexpr bool uploading = std::is_const_v<Void>;
    Storage& image = storage_of(owner);
    const ImageBox box = checked_box(owner, region);
    require_pixels(owner, box, host.type, host.size, "the host range");
    if (box.bytes == 0) {
        return;
    }
    BlockingCommand command(image, image.label(uploading ? Label::Kind::upload : Label::Kind::download, box.bytes),
                            uploading);
    std::byte* pixels = nullptr;
    bool is_free = false;
    {
        Submitter commands(image);
        pixels = box.bytes <= largest_direct_copy ? Place{&image}.on_host() : nullptr;
        is_free = commands.is_free_for({&image.usage, uploading});
        pixels != nullptr ? command.begin_on_host(commands) : command.begin(commands);
    }
    if (pixels != nullptr) {
        if (!is_free) {
            image.engine.drain(current_queue(image.engine));
        }
        return command.run_on_host([&] {
            for_each_run(image, box, [&](std::size_t in_image, std::size_t in_box, std::size_t size) {
                if constexpr (uploading) {
                    std::memcpy(pixels + in_image, static_cast<const std::byte*>(host.data) + in_box, size);
                } else {
                    std::memcpy(static_cast<std::byte*>(host.data) + in_box, pixels + in_image, size);
                }
            });
        });
    }
    command.run([&](cl_command_queue queue, cl_mem memory, cl_bool blocking, cl_event* event) {
        return enqueue(queue, memory, blocking, box.origin.data(), box.size.data(), 0, 0, host.data, 0, nullptr, event);
    });
}

bool boxes_overlap(const ImageBox& first, const ImageBox& second) {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
        return first.origin[axis] < second.origin[axis] + second.size[axis] &&
               second.origin[axis] < first.origin[axis] + first.size[axis];
    });
}

} // namespace

void Image::upload(HostInput source, const Region& region) {
    transfer_pixels(*this, region, source, clEnqueueWriteImage);
}

void Image::download(HostOutput destination, const Region& region) const {
    transfer_pixels(*this, region, destination, clEnqueueReadImage);
}

void Image::copy_from(const RawView& source, const Region& region) {
    copy_with_view(Towards::image, *this, region, source);
}

void Image::copy_to(const RawView& target, const Region& region) const {
    copy_with_view(Towards::buffer, *this, region, target);
}

void Image::copy_from(const Image& source, const Region& from, const PixelPlace& to) {
    Storage& target = storage_of(*this);
    Storage& origin = storage_of(source);
    require_same_context(target, origin);
    if (source.format() != format()) {
        fail("cannot copy pixels of {} from {} to pixels of {} in {}", source.format().name(), origin.title(),
             format().name(), target.title());
    }
    const ImageBox read = checked_box(source, from);
    const ImageBox written = checked_box(*this, ImageRegion{to, from ? from->size : source.size()});
    if (read.bytes == 0) {
        return;
    }
    if (&origin == &target && boxes_overlap(read, written)) {
        Scratch scratch(target, read.bytes, "scratch for an overlapping copy");
        Submitter commands(target, scratch);
        copy_pixels(commands, Towards::buffer, target, read, {&scratch});
        copy_pixels(commands, Towards::image, target, written, {&scratch});
        return;
    }
    Submitter commands(target, origin);
    const std::array uses{Use{&origin.usage, false}, Use{&target.usage, true}};
    commands.submit(target.label(Label::Kind::copy, read.bytes), uses, [&](cl_event* event) {
        return clEnqueueCopyImage(commands.queue().native(), commands.handle(origin)(), commands.handle(target)(),
                                  read.origin.data(), written.origin.data(), read.size.data(), 0, nullptr, event);
    });
}

} // namespace clbuf
