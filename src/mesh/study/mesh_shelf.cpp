#include "mesh_shelf.hpp"

#include <clbuf/queue.hpp>

#include <algorithm>
#include <bit>
#include <string_view>

namespace clbuf::mesh::detail {

std::uint64_t digest_of(const Mesh& mesh) {
    const auto hash = [](std::span<const std::byte> bytes) -> std::uint64_t {
        return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    };
    return hash(as_bytes(std::span(mesh.vertices))) ^ std::rotl(hash(as_bytes(std::span(mesh.triangles))), 21);
}

void check_unchanged(const PlacedMesh& placed, std::uint64_t digest) {
    if (digest != placed.digest) {
        throw ArgumentError("the mesh was different when it was read again");
    }
}

MeshShelf::Item MeshShelf::get(std::size_t number, bool is_favoured) {
    const std::shared_ptr<Slot> slot = slot_for(number, is_favoured);
    const std::scoped_lock lock(slot->loading);
    if (!slot->item) {
        const Mesh mesh = load_(number);
        const DeviceMesh uploaded(context_, mesh);
        if (uploaded.used_vertices() == 0) {
            throw ArgumentError("the mesh has no vertices");
        }
        slot->item = {uploaded, digest_of(mesh)};
    }
    return *slot->item;
}

DeviceMesh MeshShelf::get(const PlacedMesh& placed, bool is_favoured) {
    const Item item = get(placed.number, is_favoured);
    check_unchanged(placed, item.digest);
    return item.mesh;
}

std::shared_ptr<MeshShelf::Slot> MeshShelf::slot_for(std::size_t number, bool is_favoured) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(slots_, number, &Slot::number);
    if (found == slots_.end()) {
        slots_.emplace_front(std::make_shared<Slot>())->number = number;
    } else {
        slots_.splice(slots_.begin(), slots_, found);
    }
    slots_.front()->is_favoured |= is_favoured;

    // Memory that is shared with the host is not the study's to fill.
    const std::size_t quarter = context_.memory_budget() / 4;
    const std::size_t room = context_.device().shares_host_memory ? std::min<std::size_t>(quarter, 512 << 20) : quarter;
    // A study goes round its meshes, so the one that was just finished with is needed again last.
    auto slot = std::next(slots_.begin(), std::min<std::ptrdiff_t>(lanes_ + 1, std::ssize(slots_)));
    while (slot != slots_.end() && context_.stats().bytes_in_use > room) {
        slot = (*slot)->is_favoured ? std::next(slot) : slots_.erase(slot);
    }
    return slots_.front();
}

void MeshShelf::with_room(const std::function<void(bool is_alone)>& step, const std::function<void()>& free_more) {
    const QueueScope queue(context_);
    std::unique_lock gate(gate_);
    try {
        const std::shared_lock turn(turns_);
        gate.unlock();
        step(false);
    } catch (const OutOfMemory&) {
        gate.lock();
        const std::scoped_lock turn(turns_);
        clear();
        if (free_more) {
            free_more();
        }
        step(true);
    }
}

void MeshShelf::clear() {
    const std::scoped_lock lock(mutex_);
    slots_.clear();
}

} // namespace clbuf::mesh::detail
