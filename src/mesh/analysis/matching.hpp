#pragma once

// Keeping matches to unrelated parts of a surface out of the overlap. A few points of the source, the voters, first
// settle a Matching for the pair. Every point is then judged by that alone, in a comparison, a piece or a batch.

#include "meter.hpp"

#include <clbuf/mesh/deviation.hpp>

namespace clbuf::mesh::detail {

/// Whether parts of the object may be missing from the mesh. If not, every point has its counterpart there.
bool is_partial(const DeviceMesh& mesh);

/// The normals that matches are judged by: of the triangles as they are stored, or a cloud's estimated ones.
BufferGPU<float> stored_normals(const DeviceMesh& mesh);

/// Points from all over a source, with their normals. Where it has none to give, they are NaN.
struct Voters {
    static constexpr std::size_t count = 4 * Queries::shortest_run;

    explicit Voters(const DeviceMesh& source);

    BufferGPU<float> points;
    BufferGPU<float> normals;
};

/// What a voter finds on the target.
struct Ballot {
    SurfaceDistance measured{std::numeric_limits<float>::infinity()};
    /// Between the two normals.
    float cosine = 0;
};

/// Waits for the device.
std::vector<Ballot> cast_ballots(const Meter& meter, Queries queries, const In<float>& normals);

/// `target` may be a sample of the real one.
Matching count_ballots(std::span<const Ballot> ballots, const DeviceMesh& target);

/// All three steps for one pair. It trusts every match unless the target is partial.
Matching find_matching(const DeviceMesh& source, const Transform& placement, const DeviceMesh& target);

/// Takes the unrelated matches out of the overlap, and raises the overlap's peak to the rest. `queries` have just been
/// measured, with `nearest`. There is one of `matchings` for each run. Each point's normal is the first three floats of
/// its equal share of `normals`.
void drop_unrelated(const DeviceMesh& target, const Queries& queries, const In<float>& normals,
                    const In<Matching>& matchings, const Out<SurfaceDistance>& results);

/// Measures points that have normals, and judges them by one Matching.
void measure_and_judge(const Meter& meter, Queries queries, const In<float>& normals, const Matching& matching,
                       const Out<SurfaceDistance>& results);

/// The same for a mesh's vertices. It computes only the normals that it needs. `queries` must have `peaks`.
void measure_and_judge(const Meter& meter, Queries queries, const DeviceMesh& source, const Matching& matching,
                       const Out<SurfaceDistance>& results);

} // namespace clbuf::mesh::detail
