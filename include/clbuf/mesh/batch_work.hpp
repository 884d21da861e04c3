#pragma once

// The parts of a batch, for a program that saves its progress or has workers on other machines.

#include <clbuf/export.hpp>
#include <clbuf/mesh/batch.hpp>

#include <cstdint>
#include <memory>
#include <stop_token>

namespace clbuf::mesh {

/// A mesh of a batch, as workers name it to each other.
struct PlacedMesh {
    std::size_t number = 0;
    /// A hash of its vertices and triangles. A worker that loads something else reports the mesh as changed.
    std::uint64_t digest = 0;
    /// Takes it to where it is measured.
    Transform pose;
};

/// What a batch learns of a mesh before it measures it. It is plain bytes.
struct BatchMember {
    PlacedMesh mesh;
    /// How many points are measured from it.
    std::size_t points = 0;
    /// The box around it without its strays, where it was loaded.
    Bounds core;
    /// How it was aligned, and the digest of the mesh that it was aligned to.
    std::optional<Alignment> alignment;
    std::uint64_t anchor_digest = 0;
};

/// Why one mesh lost its results.
struct BatchFailure {
    std::size_t mesh = 0;
    std::string reason;
};

/// What one unit of work gave. A failure that is not one mesh's is thrown instead, and ends the batch.
template <class Value>
struct BatchAnswer {
    std::vector<std::optional<Value>> values;
    std::vector<BatchFailure> failures;
};

/// Does the two kinds of work that a batch consists of.
class CLBUF_MESH_API BatchWorker {
public:
    struct Capacity {
        /// How many threads should call it at once.
        unsigned lanes = 1;
        /// How many points the rows of one call should have at most.
        std::size_t points = 0;
    };

    virtual ~BatchWorker() = default;

    virtual Capacity capacity() const = 0;

    /// Loads a mesh and aligns it to `anchor`, which gives one value. The alignment of an `earlier` run is kept if
    /// neither mesh has changed since.
    virtual BatchAnswer<BatchMember> admit(std::size_t mesh, const std::optional<PlacedMesh>& anchor,
                                           const std::optional<BatchMember>& earlier, const std::stop_token& stop) = 0;

    /// Gives one value for each row. Calls that have the same rows are faster in succession.
    virtual BatchAnswer<BatchEntry> measure(std::span<const PlacedMesh> rows, const PlacedMesh& column,
                                            const std::stop_token& stop) = 0;
};

/// A worker on one device.
CLBUF_MESH_API std::unique_ptr<BatchWorker> make_batch_worker(const Context& context, MeshLoader load,
                                                              const BatchOptions& options);

/// Takes a batch's results as they come, and knows what an earlier run has finished. Calls never overlap.
class CLBUF_MESH_API BatchLedger {
public:
    virtual ~BatchLedger() = default;

    virtual std::optional<BatchMember> earlier(std::size_t /*mesh*/) { return std::nullopt; }
    /// Whether to measure a pair. It is asked once, after both members have been entered.
    virtual bool needs(std::size_t /*from*/, std::size_t /*to*/) { return true; }

    virtual void enter(const BatchMember& member) = 0;
    virtual void enter(const BatchFailure& failure) = 0;
    virtual void enter(std::span<const PlacedMesh> rows, const PlacedMesh& column,
                       std::span<const std::optional<BatchEntry>> entries) = 0;
};

/// Hands the work to the workers as they come free. They must have been made with these options.
/// Throws `ArgumentError` if the mesh to align to was named and cannot be loaded.
CLBUF_MESH_API void run_batch(std::span<const std::unique_ptr<BatchWorker>> workers, std::size_t count,
                              const BatchOptions& options, BatchLedger& ledger, const Monitor& monitor = {});

} // namespace clbuf::mesh
