#include "mirror_search.hpp"

#include "../analysis/meter.hpp"
#include "../geometry/primitives.hpp"
#include "matches.hpp"

#include <clbuf/mesh/align.hpp>
#include <clbuf/mesh/normals.hpp>

#include <Eigen/Eigenvalues>

#include <limits>

namespace clbuf::mesh::detail {
namespace {

constexpr std::size_t tally_length = 64;

struct MirrorTally {
    float overlap, matched, misfit;
};

struct SymmetryKernels {
    explicit SymmetryKernels(const Context& context) : module(load_module(context, "mesh/study/symmetry.cl")) {}

    Module module;
    TypedKernel<In<float>, Count, In<float>, Count, Out<float>> mirror_samples{module, "mirror_samples"};
    TypedKernel<In<float>, In<Match>, Count, In<float>, float, float, Count, Out<MirrorTally>> tally_images{
        module, "tally_images"};
    TypedKernel<In<float>, In<std::uint32_t>, In<std::uint32_t>, Count, Out<float>, Out<std::uint32_t>> blunt_spikes{
        module, "blunt_spikes"};
};

std::vector<Point> downloaded_points(const In<float>& points) {
    std::vector<std::array<float, 3>> narrow(points.count());
    points.download(narrow);
    std::vector<Point> wide(narrow.size());
    std::ranges::transform(narrow, wide.begin(), widened);
    return wide;
}

/// Points spread evenly over the surface, in an order that spreads every prefix too.
std::vector<Point> spread_samples(const alignment::Scan& scan) {
    if (scan.radius == 0 || scan.distinct_points() < tally_length) {
        throw ArgumentError("symmetry needs a mesh that has some area, or a cloud of at least 64 distinct points");
    }
    std::vector<Point> points;
    for (const Eigen::Vector3f& sample : scan.draw(std::min(MirrorSearch::sample_count, scan.distinct_points()))) {
        const Eigen::Vector3d point = scan.centre + scan.radius * sample.cast<double>();
        points.push_back({point.x(), point.y(), point.z()});
    }
    return points;
}

std::vector<Point> details_of(const DeviceMesh& cloud, std::span<const Point> normals) {
    const std::size_t count = std::min<std::size_t>(normals.size(), 1024);
    BufferGPU<float> wide_normals(cloud.context(), 0, {.element_size = 3});
    estimate_normals(cloud.positions().view(0, count), wide_normals, {.neighbours = 32, .oriented = false});
    std::vector<Point> details = downloaded_points(wide_normals);
    for (std::size_t i = 0; i < count; ++i) {
        details[i] = minus(normals[i], times(details[i], dot(details[i], normals[i])));
    }
    return details;
}

/// Two unit vectors in a plane, at right angles.
std::array<Point, 2> axes_across(const Point& normal) {
    const Eigen::Vector3d first = Eigen::Vector3d(normal.data()).unitOrthogonal();
    const Eigen::Vector3d second = first.cross(Eigen::Vector3d(normal.data()));
    return {{{first.x(), first.y(), first.z()}, {second.x(), second.y(), second.z()}}};
}

} // namespace

DeviceMesh without_spikes(const DeviceMesh& mesh) {
    if (mesh.triangles().empty()) {
        return mesh;
    }
    const Context context = mesh.context();
    const std::size_t count = mesh.positions().count();
    BufferGPU<float> positions(context, count, uninitialized, {.element_size = 3, .name = "blunted positions"});
    BufferGPU<std::uint32_t> spikes(context, 1);
    context.cached<SymmetryKernels>().blunt_spikes(bvh::shared_range(context, count), mesh.positions(),
                                                   mesh.one_rings().starts, mesh.one_rings().vertices, count, positions,
                                                   spikes);
    // Where they are many, they are the shape itself.
    if (const std::size_t found = read_one(spikes); found == 0 || 10 * found > mesh.used_vertices()) {
        return mesh;
    }
    BufferGPU<std::uint32_t> triangles(context, mesh.triangles().count(), uninitialized, {.element_size = 3});
    triangles.copy_from(mesh.welded_triangles());
    return {std::move(positions), std::move(triangles), {.origin = mesh.origin()}};
}

Point reflected(const Point& vector, const Point& normal) {
    return minus(vector, times(normal, 2 * dot(vector, normal)));
}

MirrorSearch::MirrorSearch(const alignment::Scan& scan)
    : mesh_(scan.mesh), samples_(spread_samples(scan)),
      cloud_(mesh_.context(), {.vertices = samples_}, {.origin = Point{}}),
      inverted_(mesh_.context(), transformed({.vertices = samples_}, {.scale = -1})),
      normals_(downloaded_points(cloud_.vertex_normals())),
      details_(details_of(cloud_, normals_)), centre_{scan.centre.x(), scan.centre.y(), scan.centre.z()},
      radius_(scan.radius) {}

std::vector<Mirror> MirrorSearch::proposals() const {
    // Some of a few anchors have their mirror image among many partners, and then their normals mirror as well.
    constexpr std::size_t anchors = 24;
    constexpr std::size_t partners = 2048;
    constexpr std::size_t most_for_anchor = 192;
    std::vector<Mirror> mirrors;
    for (std::size_t anchor = 0; anchor < anchors; ++anchor) {
        std::vector<std::pair<double, Mirror>> fits;
        for (std::size_t partner = anchors; partner < std::min(partners, samples_.size()); ++partner) {
            const Point span = minus(samples_[partner], samples_[anchor]);
            // A short span tells the plane's direction too roughly.
            if (length(span) > 0.3 * radius_) {
                const Point normal = times(span, 1 / length(span));
                const double offset = dot(normal, plus(samples_[partner], samples_[anchor])) / 2;
                fits.push_back(
                    {std::abs(dot(reflected(normals_[anchor], normal), normals_[partner])), {normal, offset}});
            }
        }
        std::ranges::stable_sort(fits, std::greater(), &std::pair<double, Mirror>::first);
        // On a flat face very many fit equally, and all of those are kept.
        for (std::size_t i = 0; i < fits.size() && (i < most_for_anchor || fits[i].first > 0.999); ++i) {
            mirrors.push_back(fits[i].second);
        }
        // A thin plate's middle plane has only short spans.
        if (length(normals_[anchor]) > 0) {
            mirrors.push_back({normals_[anchor], dot(normals_[anchor], centre_)});
        }
    }
    return mirrors;
}

void MirrorSearch::rank(std::vector<Mirror>& mirrors, std::size_t samples, double tolerance) const {
    const Context context = mesh_.context();
    const SymmetryKernels& kernels = context.cached<SymmetryKernels>();
    samples = std::min(samples, samples_.size() / tally_length * tally_length);
    const std::size_t pass_size = std::max<std::size_t>(points_per_pass(context) / samples, 1);
    for (std::size_t first = 0; first < mirrors.size(); first += pass_size) {
        const std::span<Mirror> pass = std::span(mirrors).subspan(first, std::min(pass_size, mirrors.size() - first));
        std::vector<std::array<float, 4>> narrow;
        for (const Mirror& mirror : pass) {
            const auto [x, y, z] = narrowed(mirror.normal);
            narrow.push_back({x, y, z, static_cast<float>(mirror.offset)});
        }
        const BufferGPU<float> planes(context, narrow, {.element_size = 4, .name = "mirror planes"});
        BufferGPU<float> images(context, pass.size() * samples, uninitialized, {.element_size = 3, .name = "images"});
        BufferGPU<MirrorTally> on_device(context, images.count() / tally_length, uninitialized);
        kernels.mirror_samples(bvh::shared_range(context, images.count()), cloud_.positions(), samples, planes,
                               images.count(), images);
        kernels.tally_images(bvh::shared_range(context, on_device.count()), images, find_matches(mesh_, images),
                             samples, planes, static_cast<float>(tolerance), 4 * rounding_noise(mesh_),
                             on_device.count(), on_device);
        const std::vector<MirrorTally> tallies = on_device.download();
        auto tally = tallies.begin();
        for (Mirror& mirror : pass) {
            MirrorTally sum{};
            for (std::size_t i = 0; i < samples; i += tally_length, ++tally) {
                sum = {sum.overlap + tally->overlap, sum.matched + tally->matched, sum.misfit + tally->misfit};
            }
            mirror.overlap = sum.overlap / static_cast<double>(samples);
            mirror.matched = sum.overlap > 0 ? sum.matched / sum.overlap : 0;
            mirror.misfit = sum.overlap > 0 ? sum.misfit / sum.overlap : 1;
        }
    }
    std::ranges::stable_sort(mirrors, std::greater(), &Mirror::score);
}

Mirror MirrorSearch::polished(const Mirror& mirror, std::size_t samples) const {
    // To mirror in a plane is to invert through zero, make a half turn about the normal, and shift along it.
    AlignOptions options{.samples = samples};
    options.start.translation = plus(mesh_.origin(), times(mirror.normal, 2 * mirror.offset));
    for (Point& row : options.start.rotation) {
        row = times(reflected(row, mirror.normal), -1);
    }
    const Transform pose = polish(inverted_, mesh_, options);

    // Near a half turn, adding a vector's turns both ways to twice itself leaves little but its part along the axis.
    const Transform turn{pose.rotation};
    Point axis = mirror.normal;
    for (int i = 0; i < 4; ++i) {
        axis = plus(times(axis, 2), plus(turn(axis), turn.inverse()(axis)));
    }
    if (!(length(axis) > 1)) {
        return mirror;
    }
    axis = times(axis, 1 / length(axis));
    return {axis, dot(axis, minus(pose.translation, mesh_.origin())) / 2};
}

Mirror MirrorSearch::nudged(const Mirror& mirror, double tolerance) const {
    Mirror best = mirror;
    // Each step is half the last, from 2 degrees down to 0.01.
    for (int halvings = 0; halvings < 9; ++halvings) {
        const double step = std::ldexp(0.035, -halvings);
        const auto [first, second] = axes_across(best.normal);
        const double height = dot(best.normal, centre_) - best.offset;
        std::vector<Mirror> tries{best};
        for (const double move : {-2 * step, -step, step, 2 * step}) {
            for (const Point& axis : {first, second}) {
                const Point normal = times(plus(best.normal, times(axis, move)), 1 / std::hypot(1, move));
                tries.push_back({normal, dot(normal, centre_) - height});
            }
            tries.push_back({best.normal, best.offset + move * radius_});
        }
        rank(tries, sample_count / 2, tolerance);
        best = tries.front();
    }
    return best;
}

Play MirrorSearch::play_of(const Mirror& mirror, double tolerance) const {
    const auto height_of = [&](const Point& point) { return dot(mirror.normal, point) - mirror.offset; };
    std::vector<std::array<float, 3>> images(details_.size());
    for (std::size_t i = 0; i < images.size(); ++i) {
        images[i] = narrowed(minus(samples_[i], times(mirror.normal, 2 * height_of(samples_[i]))));
    }
    const std::vector<Match> matches =
        find_matches(mesh_, BufferGPU<float>(mesh_.context(), images, {.element_size = 3})).download();

    const std::array<Point, 2> axes = axes_across(mirror.normal);
    const auto play_with = [&](std::span<const Point> normals) {
        Eigen::Matrix3d stiffness = Eigen::Matrix3d::Zero();
        double squares = 0;
        for (std::size_t i = 0; i < matches.size(); ++i) {
            const double distance = length(widened(matches[i].offset));
            if (matches[i].overshoot == 0 && distance < tolerance) {
                // How the distance changes as the plane turns about either axis, and as it shifts by a radius.
                const double slope = dot(normals[i], mirror.normal);
                const auto on_turning = [&](const Point& axis) {
                    return slope * dot(axis, minus(samples_[i], centre_)) -
                           height_of(samples_[i]) * dot(axis, normals[i]);
                };
                const Eigen::Vector3d row =
                    2 * Eigen::Vector3d(on_turning(axes[0]), on_turning(axes[1]), slope * radius_);
                stiffness.noalias() += row * row.transpose();
                // A flat sheet fits exactly, and must not seem to be held by rounding.
                squares += distance * distance + 1e-8 * radius_ * radius_;
            }
        }
        Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
        const double weakest = solver.computeDirect(stiffness, Eigen::EigenvaluesOnly).eigenvalues()[0];
        return weakest > 0 ? std::sqrt(squares / weakest) : std::numeric_limits<double>::infinity();
    };
    return {play_with(normals_), play_with(details_)};
}

void MirrorSearch::thin_out(std::vector<Mirror>& mirrors, std::size_t most) const {
    const auto is_like = [&](const Mirror& a, const Mirror& b) {
        const double cosine = dot(a.normal, b.normal);
        const double gap = dot(a.normal, centre_) - a.offset - cosine * (dot(b.normal, centre_) - b.offset);
        // That is 8 degrees.
        return std::abs(cosine) > 0.99 && std::abs(gap) < 0.1 * radius_;
    };
    std::vector<Mirror> kept;
    for (const Mirror& mirror : mirrors) {
        if (kept.size() < most &&
            std::ranges::none_of(kept, [&](const Mirror& other) { return is_like(mirror, other); })) {
            kept.push_back(mirror);
        }
    }
    mirrors = std::move(kept);
}

} // namespace clbuf::mesh::detail
