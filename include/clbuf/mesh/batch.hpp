#pragma once

#include <clbuf/context.hpp>
#include <clbuf/export.hpp>
#include <clbuf/mesh/geometry.hpp>
#include <clbuf/mesh/monitor.hpp>
#include <clbuf/mesh/statistics.hpp>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clbuf::mesh {

/// Gives the mesh with that number. It is called from several threads at once, and again for a mesh that the device
/// had no room to keep. A `clbuf::Error` or `std::bad_alloc` from it costs only that mesh's results.
using MeshLoader = std::function<Mesh(std::size_t)>;

/// Which pairs of a batch to measure, and how to load them.
struct BatchOptions {
    /// Measures only against the mesh with this number, so that no other needs a tree.
    std::optional<std::size_t> reference;
    /// Also measures from the reference to each of the others.
    bool from_reference = false;
    /// How many meshes to load at once; by default thread_limit(), up to 8. With 0 and one context, the loader is
    /// called on the calling thread alone.
    std::optional<unsigned> loading_threads;
    /// Which figures to give. A mesh without area is always measured by its vertices.
    bool by_vertices = true;
    bool by_area = true;
    /// Searches each pair for its largest distances by area, as compare() does. That takes several times as long.
    /// Without it, they are the largest of the samples.
    bool finds_maxima = false;
};

/// From one mesh to the surface of another, as in `Deviation`. Figures that were not measured have a count of zero.
struct BatchEntry {
    /// Over the vertices.
    Summary all;
    Summary overlap;
    /// By area.
    Summary surface;
    Summary surface_overlap;
};

/// The distances between the meshes of a batch.
struct CLBUF_MESH_API BatchResult {
    /// For each mesh, why it could not be loaded or measured against; empty if it could.
    std::vector<std::string> errors;
    /// For each mesh, the entries that end on it: one from every mesh, or just the reference's.
    std::vector<std::vector<std::optional<BatchEntry>>> columns;
    /// The only mesh that was measured against, if BatchOptions::reference named one.
    std::optional<std::size_t> reference;

    /// Nothing for a pair that was not asked for, has an error, or ends on a point cloud. Throws for no such mesh.
    std::optional<BatchEntry> at(std::size_t from, std::size_t to) const;
};

/// Measures `count` meshes against each other. Each tree is built once, on whichever context is free, and points
/// pass by it in pieces that fit the context's memory budget. Progress may be reported from any thread.
CLBUF_MESH_API BatchResult compare_batch(std::span<const Context> contexts, std::size_t count, const MeshLoader& load,
                                         const BatchOptions& options = {}, const Monitor& monitor = {});

} // namespace clbuf::mesh
