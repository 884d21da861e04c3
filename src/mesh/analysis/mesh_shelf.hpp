#pragma once

#include <clbuf/mesh/device_mesh.hpp>

#include <map>
#include <mutex>

namespace clbuf::mesh::detail {

/// The meshes of a batch that stay on one device between their uses, as far as a quarter of its budget goes.
class MeshShelf {
public:
    explicit MeshShelf(const Context& context) : context_(context) {}

    const Context& context() const noexcept { return context_; }

    void offer(std::size_t number, const DeviceMesh& mesh) {
        // Memory that is shared with the host is not the batch's to fill.
        const std::size_t room = context_.device().shares_host_memory
                                     ? std::min<std::size_t>(context_.memory_budget() / 4, 512 << 20)
                                     : context_.memory_budget() / 4;
        const std::scoped_lock lock(mutex_);
        if (context_.stats().bytes_in_use <= room) {
            meshes_.emplace(number, mesh);
        }
    }

    std::optional<DeviceMesh> find(std::size_t number) const {
        const std::scoped_lock lock(mutex_);
        const auto found = meshes_.find(number);
        return found != meshes_.end() ? std::optional(found->second) : std::nullopt;
    }

    void clear() {
        const std::scoped_lock lock(mutex_);
        meshes_.clear();
    }

    /// Loaders take turns on the device, or their tables together could exceed a budget that each of them fits.
    std::mutex preparing;

private:
    Context context_;
    mutable std::mutex mutex_;
    std::map<std::size_t, DeviceMesh> meshes_;
};

} // namespace clbuf::mesh::detail
