#include "pieced_matching.hpp"

#include "../geometry/primitives.hpp"
#include "matching.hpp"

#include <bit>

namespace clbuf::mesh::detail {
namespace {

/// Whether the edges pair up by their ends' positions: only then do their hashes cancel.
bool has_paired_edges(const Mesh& mesh) {
    std::vector<std::uint64_t> hashes(mesh.vertices.size());
    std::ranges::transform(mesh.vertices, hashes.begin(), [](const Point& vertex) {
        const auto bytes = std::bit_cast<std::array<char, sizeof vertex>>(plus(vertex, {}));
        return std::hash<std::string_view>()({bytes.data(), bytes.size()}) | 1;
    });
    std::uint64_t sum = 0;
    for (const auto [a, b, c] : mesh.triangles) {
        if (hashes[a] != hashes[b] && hashes[b] != hashes[c] && hashes[c] != hashes[a]) {
            sum ^= (hashes[a] * hashes[b]) ^ (hashes[b] * hashes[c]) ^ (hashes[c] * hashes[a]);
        }
    }
    return !mesh.triangles.empty() && sum == 0;
}

} // namespace

Matching find_matching_in_pieces(const Context& context, const Region& source, const Region& target, std::size_t limit,
                                 const Monitor& monitor) {
    if (has_paired_edges(target.mesh)) {
        return {};
    }
    const DeviceMesh sample(context, thinned(source));
    const Voters voters(sample);
    // A voter whose closest point lies on a cut between pieces abstains, as one beyond a rim does.
    std::vector<Ballot> ballots(Voters::count);
    std::vector<std::vector<std::uint32_t>> waiting{all_items(target.size())};
    while (!waiting.empty()) {
        monitor.report(0);
        const std::vector<std::uint32_t> items = std::move(waiting.back());
        waiting.pop_back();
        if (items.size() > std::max<std::size_t>(limit / 2, 1)) {
            std::ranges::move(halves(target.mesh, items), std::back_inserter(waiting));
            continue;
        }
        const DeviceMesh piece(context, subregion(target, items).mesh);
        const BufferGPU<Placement> placement(context,
                                             std::array{placement_between(sample.origin(), {}, piece.origin())});
        std::ranges::transform(
            ballots,
            cast_ballots(Meter(piece, false), {.points = voters.points, .placements = placement}, voters.normals),
            ballots.begin(),
            [](const Ballot& a, const Ballot& b) { return b.measured.distance < a.measured.distance ? b : a; });
    }
    Matching matching = count_ballots(ballots, DeviceMesh(context, thinned(target)));
    // Each piece of a cloud chooses its own outside.
    if (source.mesh.triangles.empty() || target.mesh.triangles.empty()) {
        matching.facing = 0;
    }
    return matching;
}

} // namespace clbuf::mesh::detail
