#pragma once

#include "base/opencl.hpp"

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

namespace clbuf::detail {

/// The sub-buffers of one allocation, made on first use and cached.
///
/// NVIDIA's driver crashes when a sub-buffer is destroyed while a newer one overlaps it. So they are only ever
/// released newest first, when no command uses them, and never past one that somebody else still holds.
class SubBuffers {
public:
    explicit SubBuffers(cl::Buffer root) : root_(std::move(root)) {}
    SubBuffers(const SubBuffers&) = delete;
    SubBuffers& operator=(const SubBuffers&) = delete;
    ~SubBuffers();

    cl_mem root() const noexcept { return root_(); }
    std::size_t count() const noexcept { return stack_.size(); }

    /// The sub-buffer of these bytes, good until shed(). `created` counts the new ones.
    const cl::Buffer& at(std::size_t offset, std::size_t size, std::size_t& created);

    /// Releases all that it can, and returns how many. The commands on them must have ended.
    std::size_t shed() noexcept;

private:
    using Cache = std::map<std::pair<std::size_t, std::size_t>, cl::Buffer>;

    cl::Buffer root_;
    Cache cache_;
    std::vector<Cache::iterator> stack_; ///< Oldest first.
};

} // namespace clbuf::detail
