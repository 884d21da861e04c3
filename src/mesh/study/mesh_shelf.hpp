#pragma once

#include <clbuf/mesh/batch_work.hpp>
#include <clbuf/mesh/device_mesh.hpp>

#include <list>
#include <mutex>
#include <shared_mutex>

namespace clbuf::mesh::detail {

/// A hash of the vertices and triangles.
std::uint64_t digest_of(const Mesh& mesh);

/// Throws unless a mesh that was loaded again is the one that `placed` stands for.
void check_unchanged(const PlacedMesh& placed, std::uint64_t digest);

/// The meshes of a study on one device. They stay between their uses, with their trees, as far as a quarter of the
/// budget goes, and the others are loaded again. Threads may share it.
class MeshShelf {
public:
    struct Item {
        DeviceMesh mesh;
        std::uint64_t digest;
    };

    /// `lanes` threads will use it.
    MeshShelf(const Context& context, MeshLoader load, unsigned lanes)
        : context_(context), load_(std::move(load)), lanes_(lanes) {}

    const Context& context() const noexcept { return context_; }

    /// Throws for a mesh that has no vertices. One that `is_favoured` stays whatever room it takes.
    Item get(std::size_t number, bool is_favoured = false);
    /// The same for a mesh that was seen before.
    DeviceMesh get(const PlacedMesh& placed, bool is_favoured = false);

    /// Runs `step` beside other threads' steps. If memory runs out, it runs again with the device to itself, after
    /// `free_more` and with the shelf empty. The argument says which of the two tries it is.
    void with_room(const std::function<void(bool is_alone)>& step, const std::function<void()>& free_more = {});

    void clear();

private:
    struct Slot {
        std::size_t number = 0;
        bool is_favoured = false;
        /// Held while the mesh is loaded, so that threads that want it at once load it once.
        std::mutex loading;
        std::optional<Item> item;
    };

    std::shared_ptr<Slot> slot_for(std::size_t number, bool is_favoured);

    Context context_;
    MeshLoader load_;
    unsigned lanes_;
    std::mutex mutex_;
    /// The one used last comes first.
    std::list<std::shared_ptr<Slot>> slots_;
    /// A thread that waits to be alone holds the gate, so that no new step starts before it.
    std::mutex gate_;
    std::shared_mutex turns_;
};

} // namespace clbuf::mesh::detail
