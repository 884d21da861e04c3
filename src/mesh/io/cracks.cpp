#include "cracks.hpp"

#include "../geometry/primitives.hpp"
#include "numbering.hpp"

#include <numeric>
#include <tuple>

namespace clbuf::mesh::detail {

namespace {

/// The box around nearly all of the corners, which a few strays do not stretch.
Bounds bulk_of(const Mesh& mesh) {
    constexpr std::size_t most_samples = 3000;
    const std::size_t corners = 3 * mesh.triangles.size();
    std::vector<double> values(std::min(corners, most_samples));
    Bounds box;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (std::size_t i = 0; i < values.size(); ++i) {
            const std::size_t corner = i * corners / values.size();
            values[i] = mesh.vertices[mesh.triangles[corner / 3][corner % 3]][axis];
        }
        const auto ranked = [&](std::size_t rank) {
            std::nth_element(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(rank), values.end());
            return values[rank];
        };
        box.min[axis] = ranked(values.size() / 50);
        box.max[axis] = ranked(values.size() - 1 - values.size() / 50);
    }
    return box;
}

struct SeamVertex {
    /// The position along a direction that no CAD part follows. Near vertices are near in it too.
    double depth;
    std::uint32_t vertex;
};

/// The ends of the edges that have an odd number of triangles, by depth. Around any other vertex each neighbour comes
/// up an even number of times, and their hashes cancel.
std::vector<SeamVertex> seam_of(const Mesh& mesh, const Point& origin) {
    auto sums = large_vector<std::uint64_t>(mesh.vertices.size());
    for (const auto [a, b, c] : mesh.triangles) {
        const std::array hashes{hash_of(a), hash_of(b), hash_of(c)};
        sums[a] ^= hashes[1] ^ hashes[2];
        sums[b] ^= hashes[2] ^ hashes[0];
        sums[c] ^= hashes[0] ^ hashes[1];
    }
    constexpr Point direction{0.4142135623730951, 0.7320508075688772, 0.5403023058681398};
    std::vector<SeamVertex> seam;
    for (std::uint32_t vertex = 0; vertex < sums.size(); ++vertex) {
        if (sums[vertex] != 0) {
            seam.push_back({dot(minus(mesh.vertices[vertex], origin), direction), vertex});
        }
    }
    std::erase_if(seam, [](SeamVertex item) { return !std::isfinite(item.depth); });
    std::sort(seam.begin(), seam.end(),
              [](SeamVertex a, SeamVertex b) { return std::tie(a.depth, a.vertex) < std::tie(b.depth, b.vertex); });
    return seam;
}

/// For each vertex, the one that stands for its group. Empty if each is alone.
std::vector<std::uint32_t> crack_groups(const Mesh& mesh) {
    const Bounds box = bulk_of(mesh);
    const double tolerance = 1e-10 * length(minus(box.max, box.min));
    // Only strays so far out that their depths round to one number can fill this many.
    constexpr std::ptrdiff_t most_searched = 64;
    std::vector<SeamVertex> leaders;
    std::vector<std::uint32_t> leader_of;
    for (const SeamVertex item : std::isfinite(tolerance) ? seam_of(mesh, box.min) : std::vector<SeamVertex>()) {
        const auto is_behind = [&](SeamVertex other) { return item.depth - other.depth > tolerance; };
        const auto is_near = [&](SeamVertex other) {
            return length(minus(mesh.vertices[item.vertex], mesh.vertices[other.vertex])) <= tolerance;
        };
        const auto last =
            std::find_if(leaders.rbegin(), leaders.rbegin() + std::min(most_searched, std::ssize(leaders)), is_behind);
        if (const auto leader = std::find_if(leaders.rbegin(), last, is_near); leader == last) {
            leaders.push_back(item);
        } else {
            if (leader_of.empty()) {
                leader_of.resize(mesh.vertices.size());
                std::iota(leader_of.begin(), leader_of.end(), 0);
            }
            leader_of[item.vertex] = leader->vertex;
        }
    }
    return leader_of;
}

} // namespace

void close_cracks(Mesh& mesh) {
    const std::vector<std::uint32_t> leader_of =
        mesh.triangles.empty() ? std::vector<std::uint32_t>() : crack_groups(mesh);
    if (leader_of.empty()) {
        return;
    }
    constexpr std::uint32_t unnumbered = 0xffffffff;
    std::vector<std::uint32_t> numbers(leader_of.size(), unnumbered);
    std::uint32_t count = 0;
    for (std::size_t vertex = 0; vertex < leader_of.size(); ++vertex) {
        if (std::uint32_t& number = numbers[leader_of[vertex]]; number == unnumbered) {
            number = count++;
            mesh.vertices[number] = mesh.vertices[vertex];
        }
    }
    mesh.vertices.resize(count);
    for (Triangle& triangle : mesh.triangles) {
        for (std::uint32_t& vertex : triangle) {
            vertex = numbers[leader_of[vertex]];
        }
    }
}

} // namespace clbuf::mesh::detail
