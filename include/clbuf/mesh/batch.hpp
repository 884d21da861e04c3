#pragma once

#include <clbuf/context.hpp>
#include <clbuf/export.hpp>
#include <clbuf/mesh/align.hpp>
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
    /// How many threads load meshes and keep each context busy; by default half of thread_limit(), from 2 to 8.
    /// With 0 and one context, the loader is called on the calling thread alone.
    std::optional<unsigned> loading_threads;
    /// Which figures to give. A mesh without area is always measured by its vertices.
    bool by_vertices = true;
    bool by_area = true;
    /// Searches each pair for its largest distances by area, as compare() does. That takes several times as long.
    /// Without it, they are the largest of the samples.
    bool finds_maxima = false;
    /// Gives the figures of the overlap, for which each point needs a normal.
    bool finds_overlap = true;
    /// Also gives each median and 95th percentile.
    bool finds_percentiles = false;
    /// If set, each mesh is first aligned once, and one that does not converge is not measured.
    std::optional<AlignOptions> align;
    /// The mesh that the others are aligned to, whose units the distances then have. By default it is `reference`, or
    /// else the first that can be loaded.
    std::optional<std::size_t> align_to;
};

/// The figures of one set of distances. The percentiles are zero without BatchOptions::finds_percentiles.
struct BatchFigures : Summary {
    double median = 0;
    double p95 = 0;
};

/// From one mesh to the surface of another, as in `Deviation`. Figures that were not measured have a count of zero.
struct BatchEntry {
    /// Over the vertices.
    BatchFigures all;
    BatchFigures overlap;
    /// By area.
    BatchFigures surface;
    BatchFigures surface_overlap;
};

/// The distances between the meshes of a batch.
struct CLBUF_MESH_API BatchResult {
    /// For each mesh, why it could not be loaded or measured against; empty if it could.
    std::vector<std::string> errors;
    /// For each mesh, the entries that end on it: one from every mesh, or just the reference's.
    std::vector<std::vector<std::optional<BatchEntry>>> columns;
    /// The only mesh that was measured against, if BatchOptions::reference named one.
    std::optional<std::size_t> reference;
    /// For each mesh, how it was aligned, if the options asked for that and it could be loaded.
    std::vector<std::optional<Alignment>> alignments;

    /// Nothing for a pair that was not asked for, has an error, or did not align. Throws for no such mesh.
    std::optional<BatchEntry> at(std::size_t from, std::size_t to) const;
};

/// Measures `count` meshes against each other, on whichever context is free, and within its memory budget.
/// Progress may be reported from any thread. <clbuf/mesh/batch_work.hpp> has the parts that this call is made of.
CLBUF_MESH_API BatchResult compare_batch(std::span<const Context> contexts, std::size_t count, const MeshLoader& load,
                                         const BatchOptions& options = {}, const Monitor& monitor = {});

} // namespace clbuf::mesh
