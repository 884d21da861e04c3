#include "pieced_solid.hpp"

#include "../device/upload.hpp"
#include "../geometry/primitives.hpp"
#include "meter.hpp"

namespace clbuf::mesh::detail {
namespace {

struct WindingKernels {
    explicit WindingKernels(const Context& context) : module(load_module(context, "mesh/analysis/windings.cl")) {}

    Module module;
    TypedKernel<In<float>, In<std::int8_t>, In<float>, Count, Count, Out<std::int32_t>> sum_windings{module,
                                                                                                     "sum_windings"};
};

/// Flags the vertices that are, or may be welded to, a corner of one of the `triangles`.
std::vector<bool> touched_vertices(const Region& whole, std::span<const std::uint32_t> triangles, double tolerance) {
    const Mesh own = subregion(whole, triangles).mesh;
    const double cell_size = 16 * tolerance;
    const auto cell_of = [&](const Point& p) {
        return tolerance > 0
                   ? Point{std::floor(p[0] / cell_size), std::floor(p[1] / cell_size), std::floor(p[2] / cell_size)}
                   : p;
    };
    std::vector<Point> cells;
    for (const Point& vertex : own.vertices) {
        const Bounds reach = expanded({vertex, vertex}, tolerance);
        const std::array ends{cell_of(reach.min), cell_of(reach.max)};
        for (unsigned corner = 0; corner < (ends[0] == ends[1] ? 1 : 8); ++corner) {
            cells.push_back({ends[corner & 1][0], ends[corner >> 1 & 1][1], ends[corner >> 2][2]});
        }
    }
    std::ranges::sort(cells);
    const Bounds box = bounds(own);
    std::vector<bool> is_touched;
    for (const Point& vertex : whole.mesh.vertices) {
        is_touched.push_back(gap_between(box, {vertex, vertex}) <= tolerance &&
                             std::ranges::binary_search(cells, cell_of(vertex)));
    }
    return is_touched;
}

/// The bodies of all pieces, and which of them are one.
class BodyUnion {
public:
    /// A body, and 1 or -1 for whether something faces as it does.
    using Link = std::pair<std::uint32_t, int>;

    /// Adds `count` bodies, and returns the number of the first.
    std::uint32_t add(std::size_t count) {
        const auto first = static_cast<std::uint32_t>(parents_.size());
        for (std::uint32_t body = first; body < first + count; ++body) {
            parents_.emplace_back(body, 1);
        }
        return first;
    }

    Link root_of(Link link) {
        while (parents_[link.first].first != link.first) {
            Link& parent = parents_[link.first];
            parent = {parents_[parent.first].first, parent.second * parents_[parent.first].second};
            link = {parent.first, link.second * parent.second};
        }
        return link;
    }

    /// Both links are of one triangle. False if they are already united the other way round.
    bool unite(const Link& first, const Link& second) {
        const auto [low, high] = std::minmax({root_of(first), root_of(second)});
        if (low.first != high.first) {
            parents_[high.first] = {low.first, low.second * high.second};
        }
        return low.first != high.first || low == high;
    }

    std::size_t size() const { return parents_.size(); }

private:
    std::vector<Link> parents_;
};

/// Flags the triangles beside which a ray may slip through. Body::is_open would count the rim of the halo too.
std::vector<bool> leaking_triangles(const Mesh& given, const DeviceMesh& mesh, std::span<const std::int8_t> agreement) {
    const std::vector<std::uint32_t> corners = mesh.welded_triangles().download();
    const std::vector<std::uint32_t> across = mesh.neighbours().across.download();
    std::vector<bool> leaks(agreement.size());
    for (std::uint32_t side = 0; side < across.size(); ++side) {
        const std::uint32_t other = across[side];
        if (other == Neighbours::open || across[other] != side ||
            (corners[side] != corners[other]) != (agreement[side / 3] == agreement[other / 3]) ||
            given.vertices[corners[side]] != given.vertices[given.triangles[side / 3][side % 3]]) {
            leaks[side / 3] = true;
        }
    }
    return leaks;
}

} // namespace

PiecedSolid::PiecedSolid(const Context& context, const Region& whole, const DeviceMeshOptions& options,
                         std::size_t limit, const Monitor& monitor)
    : context_(context), whole_(whole), options_(options), labels_(whole.size()), agreement_(whole.size()),
      facing_(whole.size()), weights_(whole.size()) {
    const Bounds rough = rough_bounds(whole.mesh);
    const Point origin = round_origin(rough);
    options_.origin = origin;
    const auto from_origin = [&](const Bounds& box) { return Bounds{minus(box.min, origin), minus(box.max, origin)}; };
    cut(all_items(whole.size()), std::max<std::size_t>(limit / 2, 1));
    verdicts_ = judge_bodies(context, find_bodies(monitor), from_origin(expanded(rough, rough.diagonal())),
                             from_origin(bounds(whole.mesh)), [&](const auto& visit) {
                                 tour(monitor, [&](const Piece&, const LabelledPiece& labelled) { visit(labelled); });
                             });
    tour(monitor, [&](const Piece& piece, const LabelledPiece& labelled) {
        const Orientation orientation = orient(labelled, verdicts_);
        const std::vector<std::int8_t> facing = orientation.facing.download();
        const std::vector<std::int8_t> weights = orientation.weights.download();
        for (std::size_t i = 0; i < piece.triangles.size(); ++i) {
            if (piece.is_own[i]) {
                facing_[piece.triangles[i]] = facing[i];
                weights_[piece.triangles[i]] = weights[i];
            }
        }
    });
}

void PiecedSolid::cut(std::span<const std::uint32_t> triangles, std::size_t most) {
    if (triangles.size() > most) {
        for (const std::vector<std::uint32_t>& half : halves(whole_.mesh, triangles)) {
            cut(half, most);
        }
        return;
    }
    const std::vector<bool> is_touched = touched_vertices(whole_, triangles, options_.weld_tolerance.value_or(0));
    Piece& piece = pieces_.emplace_back();
    for (std::uint32_t t = 0; t < whole_.size(); ++t) {
        if (const auto [a, b, c] = whole_.mesh.triangles[t]; is_touched[a] || is_touched[b] || is_touched[c]) {
            piece.triangles.push_back(t);
            piece.is_own.push_back(std::ranges::binary_search(triangles, t));
        }
    }
}

std::vector<Body> PiecedSolid::find_bodies(const Monitor& monitor) {
    BodyUnion all;
    std::ranges::fill(labels_, none);
    std::vector<bool> leaks(labels_.size());
    for (const Piece& piece : pieces_) {
        monitor.report(0);
        const Mesh given = subregion(whole_, piece.triangles).mesh;
        const DeviceMesh mesh(context_, given, options_);
        const std::uint32_t first = all.add(mesh.bodies().list.count());
        const std::vector<std::uint32_t> labels = mesh.bodies().labels.download();
        const std::vector<std::int8_t> agreement = mesh.bodies().agreement.download();
        const std::vector<bool> piece_leaks = leaking_triangles(given, mesh, agreement);
        for (std::size_t i = 0; i < labels.size(); ++i) {
            const std::uint32_t t = piece.triangles[i];
            if (labels[i] == none) {
                continue;
            }
            const BodyUnion::Link link{first + labels[i], agreement[i]};
            const bool is_twisted = labels_[t] != none && !all.unite({labels_[t], agreement_[t]}, link);
            leaks[t] = leaks[t] || is_twisted || (piece.is_own[i] && piece_leaks[i]);
            labels_[t] = link.first;
            agreement_[t] = agreement[i];
        }
    }

    std::vector<Body> bodies;
    std::vector<std::uint32_t> numbers(all.size(), none);
    for (std::size_t t = 0; t < labels_.size(); ++t) {
        if (labels_[t] != none) {
            const auto [root, agreement] = all.root_of({labels_[t], agreement_[t]});
            if (numbers[root] == none) {
                numbers[root] = static_cast<std::uint32_t>(bodies.size());
                bodies.emplace_back();
            }
            labels_[t] = numbers[root];
            agreement_[t] = static_cast<std::int8_t>(agreement);
            ++bodies[labels_[t]].triangles;
            bodies[labels_[t]].is_open |= leaks[t] ? 1U : 0U;
        }
    }
    return bodies;
}

void PiecedSolid::tour(const Monitor& monitor,
                       const std::function<void(const Piece&, const LabelledPiece&)>& visit) const {
    for (const Piece& piece : pieces_) {
        monitor.report(0);
        std::vector<std::uint32_t> labels = gathered(labels_, piece.triangles);
        for (std::size_t i = 0; i < labels.size(); ++i) {
            labels[i] = piece.is_own[i] ? labels[i] : none;
        }
        visit(piece, {DeviceMesh(context_, subregion(whole_, piece.triangles).mesh, options_),
                      BufferGPU<std::uint32_t>(context_, labels),
                      BufferGPU<std::int8_t>(context_, gathered(agreement_, piece.triangles))});
    }
}

Orientation PiecedSolid::sheets_among(std::span<const std::uint32_t> triangles) const {
    return {.facing = {context_, gathered(facing_, triangles)},
            .weights = {context_, gathered(weights_, triangles)},
            .has_sheets = verdicts_.has_sheets};
}

std::vector<bool> PiecedSolid::contains(std::span<const Point> points, const Monitor& monitor) const {
    std::vector<bool> is_inside(points.size());
    if (verdicts_.solids == 0) {
        return is_inside;
    }
    const int rays = verdicts_.is_watertight ? 1 : 64;
    std::vector<std::int32_t> sums(points.size());
    tour(monitor, [&](const Piece&, const LabelledPiece& labelled) {
        const Orientation orientation = orient(labelled, verdicts_);
        const Bvh& tree = labelled.mesh.bvh();
        const std::size_t pass_size = points_per_pass(context_);
        for (std::size_t first = 0; first < points.size(); first += pass_size) {
            const std::size_t count = std::min(pass_size, points.size() - first);
            const BufferGPU<float> some(context_, recentred(points.subspan(first, count), labelled.mesh.origin()),
                                        {.element_size = 3});
            BufferGPU<std::int32_t> found(context_, count, uninitialized);
            context_.cached<WindingKernels>().sum_windings(bvh::shared_range(context_, count), tree.data(),
                                                           orientation.weights, some, count, rays, found);
            const auto part = std::span(sums).subspan(first, count);
            std::ranges::transform(part, found.download(), part.begin(), std::plus());
        }
    });
    std::transform(sums.begin(), sums.end(), is_inside.begin(),
                   [&](int sum) { return 2 * (verdicts_.cavities_overlap ? sum : std::abs(sum)) > rays; });
    return is_inside;
}

} // namespace clbuf::mesh::detail
