#pragma once

#include "mesh_builder.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace clbuf::mesh::detail {

/// Builds a mesh from faces that each repeat their corners' positions.
class SoupBuilder {
public:
    explicit SoupBuilder(std::size_t expected_faces);

    void add_corner(const Point& position) {
        // Adding zero turns -0 into 0.
        const Point corner{position[0] + 0.0, position[1] + 0.0, position[2] + 0.0};
        const std::uint32_t hash = hash_of(corner);
        __builtin_prefetch(&slots_[home_of(hash)]);
        waiting_.push_back({corner, hash, false});
    }

    /// Call it after at least one corner.
    void end_face() {
        waiting_.back().ends_face = true;
        if (waiting_.size() >= batch) {
            look_up_waiting();
        }
    }

    Mesh finish() &&;

private:
    /// Corners wait in batches, while their slots arrive from memory.
    static constexpr std::size_t batch = 96;

    struct Corner {
        Point position;
        std::uint32_t hash;
        bool ends_face;
    };

    /// A hash of 0 marks a free one.
    struct Slot {
        std::uint32_t hash = 0;
        std::uint32_t vertex = 0;
    };

    static std::uint32_t hash_of(const Point& position) {
        const auto [x, y, z] = std::bit_cast<std::array<std::uint64_t, 3>>(position);
        // A float's bits are the high ones, and a product mixes only upwards.
        const auto mixed = [](std::uint64_t bits, std::uint64_t odd) { return (bits ^ bits >> 32) * odd; };
        const std::uint64_t sum =
            mixed(x, 0x9e3779b97f4a7c15) + mixed(y, 0xc2b2ae3d27d4eb4f) + mixed(z, 0xd6e8feb86659fd93);
        return static_cast<std::uint32_t>(mixed(sum, 0x9e3779b97f4a7c15) >> 32) | 1;
    }

    std::size_t home_of(std::uint32_t hash) const { return hash * slots_.size() >> 32; }
    /// The first slot from the hash's home on that is free, or that `matches` accepts.
    Slot& probe(std::uint32_t hash, const auto& matches);
    void make_room(std::size_t vertices);
    void look_up_waiting();

    MeshBuilder mesh_;
    std::vector<Slot> slots_;
    std::vector<Corner> waiting_;
    std::vector<std::uint32_t> face_;
};

} // namespace clbuf::mesh::detail
