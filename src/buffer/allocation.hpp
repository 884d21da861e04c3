#pragma once

#include "buffer/checks.hpp"

namespace clbuf::detail {

enum class Growth { exact, geometric };

/// What a resize does with the contents.
enum class Contents {
    keep_and_zero, ///< New bytes are zero.
    keep,          ///< The caller is about to write the new bytes.
    overwritten,   ///< The caller is about to write all bytes.
    unspecified,   ///< The user asked for uninitialized memory.
};

/// Returns the size of `count` elements in bytes. Throws on overflow.
std::size_t bytes_for(const Storage& storage, std::size_t count);

// These may wait for the device, so call them without the lock.

/// Moves the storage to a block of `capacity` bytes or, to grow geometrically, more.
/// If `keeps` is set, its contents come along.
void reallocate(Storage& storage, std::size_t capacity, Growth growth, bool keeps);

void resize_storage(Storage& storage, std::size_t size, Contents contents);

std::shared_ptr<Storage> allocate_storage(const Context& context, const ValueType& type, std::size_t count,
                                          const BufferOptions& options, Contents contents);
std::shared_ptr<Storage> adopt_storage(const Context& context, cl_mem memory, const ValueType& type,
                                       const BufferOptions& options);

/// Uninitialized memory for the length of one call, in the context of `neighbour`.
struct Scratch : Storage {
    Scratch(const Storage& neighbour, std::size_t bytes, std::string purpose);
};

} // namespace clbuf::detail
