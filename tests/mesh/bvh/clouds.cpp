#include "scene.hpp"

#include <support/errors.hpp>

#include <clbuf/mesh/device_mesh.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <span>

namespace clbuf::test {

using namespace oracle;
using mesh::NearPoint;

namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr double cloud_rounding = 2e-6;

/// A cloud with its tree, queried from and to host memory.
struct Cloud {
    Cloud(const Context& owner, Points given)
        : context(owner), points(std::move(given)), bvh(context, on_device(context, points)) {}

    std::vector<NearPoint> nearest(const Points& queries, std::size_t k,
                                   const mesh::ClosestPointOptions& options = {}) const {
        BufferGPU<NearPoint> found(context);
        bvh.nearest_points(on_device(context, queries), k, found, options);
        return found.download();
    }

    /// Whether the list names different points, at the distances that it says, and those are the first of `wanted`.
    bool is_right(std::span<const NearPoint> list, const Float3& query, const std::vector<double>& wanted) const {
        std::set<std::uint32_t> names;
        for (std::size_t rank = 0; rank < list.size(); ++rank) {
            const auto [length, index] = list[rank];
            const auto agrees = [&](double other) {
                return std::abs(other - wanted.at(rank)) <= cloud_rounding * other;
            };
            if (index >= points.size() || !names.insert(index).second || !agrees(length) ||
                !agrees(distance(points[index], query))) {
                return false;
            }
        }
        return std::ranges::is_sorted(list, {}, &NearPoint::distance);
    }

    /// Checks all three kinds of query against brute force.
    void check(const Points& queries, std::size_t k, float radius) const {
        mesh::RayIntersectionBuffer hits(context);
        BufferGPU<NearPoint> within(context);
        BufferGPU<std::uint64_t> offsets(context);
        bvh.closest_points(on_device(context, queries), hits);
        bvh.points_within(on_device(context, queries), radius, within, offsets);
        const Hits closest = hits.download();
        const std::vector<NearPoint> ranked = nearest(queries, k);
        const std::vector<NearPoint> inside = within.download();
        const std::vector<std::uint64_t> starts = offsets.download();
        REQUIRE(ranked.size() == k * queries.size());
        REQUIRE(starts.size() == queries.size() + 1);

        for (std::size_t query = 0; query < queries.size(); ++query) {
            CAPTURE(query);
            const std::vector<double> wanted = sorted_distances(points, queries[query]);
            const mesh::Hit hit = closest[query];
            REQUIRE((hit.u == 0 && hit.v == 0));
            REQUIRE(is_right(std::array{NearPoint{hit.distance, hit.triangle}}, queries[query], wanted));
            REQUIRE(is_right(std::span(ranked).subspan(k * query, k), queries[query], wanted));
            const auto ball = std::span(inside).subspan(starts[query], starts[query + 1] - starts[query]);
            REQUIRE(is_right(ball, queries[query], wanted));
            REQUIRE((ball.empty() || ball.back().distance <= radius));
            REQUIRE((ball.size() == wanted.size() || wanted[ball.size()] > radius * (1 - cloud_rounding)));
        }
    }

    Context context;
    Points points;
    mesh::Bvh bvh;
};

/// The whole-numbered points of a box that starts at the origin.
Points lattice(int width, int depth, int height) {
    Points points;
    for (int cell = 0; cell < width * depth * height; ++cell) {
        const std::array place{cell % width, cell / width % depth, cell / width / depth};
        points.push_back({static_cast<float>(place[0]), static_cast<float>(place[1]), static_cast<float>(place[2])});
    }
    return points;
}

Points concatenated(std::initializer_list<Points> parts) {
    Points all;
    for (const Points& part : parts) {
        all.insert(all.end(), part.begin(), part.end());
    }
    return all;
}

} // namespace

TEST_CASE("a cloud's nearest points are those of brute force [small]") {
    for_each_form([](const Context& context) {
        Points points = random_points(150, 1);
        points[7][1] = not_a_number;
        Cloud(context, points).check(random_points(6, 1.2F, 2), 5, 0.5F);
    });
}

TEST_CASE("any k from 1 to the whole cloud is answered") {
    for_each_form([](const Context& context) {
        const Cloud cloud(context, random_points(256, 1));
        for (const std::size_t k : {1, 2, 16, 200, 256}) {
            cloud.check(random_points(20, 1.5F, 2), k, 0.3F);
        }
        for (const std::size_t count : {1, 2, 16}) {
            Cloud(context, random_points(count, 1)).check(random_points(5, 1, 2), count, INFINITY);
        }
    });
}

TEST_CASE("clouds of duplicates, ties, lines, planes and surfaces give right answers") {
    const Points few = random_points(300, 4);
    Points slanted = lattice(2000, 1, 1);
    for (Float3& point : slanted) {
        point = {0.01F * point[0], 0.003F * point[0], -0.007F * point[0]};
    }
    const Points heap(3000, Float3{1, 2, 3});
    const Points queries = concatenated(
        {random_points(40, 8, 2), lattice(3, 3, 2), moved(lattice(3, 2, 2), 1, {0.5F, 0.5F, 0.5F}), {heap[0]}});
    for_each_form([&](const Context& context) {
        for (const Points& points :
             {concatenated({few, few, few}), heap, concatenated({few, heap}), lattice(12, 12, 12), lattice(40, 40, 1),
              lattice(1000, 1, 1), slanted, moved(ball(5).vertices, 5)}) {
            CAPTURE(points.size());
            Cloud(context, points).check(queries, 16, 2);
        }
    });
}

TEST_CASE("a radius and a largest distance are inclusive") {
    for_each_form([](const Context& context) {
        const Cloud cloud(context, lattice(5, 5, 5));
        BufferGPU<NearPoint> found(context);
        BufferGPU<std::uint64_t> offsets(context);
        for (const auto& [radius, count] :
             {std::pair{0.0F, 1U}, {std::nextafter(1.0F, 0.0F), 1U}, {1.0F, 7U}, {2.0F, 33U}}) {
            cloud.bvh.points_within(on_device(context, Points{{2, 2, 2}}), radius, found, offsets);
            CHECK(found.count() == count);
        }
        const std::vector<NearPoint> nearest = cloud.nearest({{2, 2, 2}}, 9, {.max_distance = 1});
        CHECK(nearest[6].distance == 1);
        CHECK(nearest[7] == NearPoint{});
        CHECK(nearest[8] == NearPoint{});
    });
}

TEST_CASE("far outliers, far queries and any scale leave a cloud's answers exact") {
    const Points strays = concatenated({random_points(5, 1e4F), random_points(5, 1e12F), random_points(5, 1e30F)});
    for_each_form([&](const Context& context) {
        const Cloud dirty(context, concatenated({ball(5).vertices, strays}));
        dirty.check(concatenated({random_points(30, 1.5F), strays, random_points(9, 1e20F)}), 16, 0.2F);
        dirty.check(random_points(2, 1), 1, INFINITY);
        for (const float size : {1e-30F, 1e30F}) {
            Cloud(context, random_points(500, size)).check(random_points(20, size, 2), 8, size / 3);
        }
        const Points distant = moved(random_points(1500, 1), 1, {0, 20000, 0});
        Cloud(context, concatenated({random_points(1500, 1), distant})).check({{0, 0, 0}, distant[5]}, 16, 0.3F);
    });
}

TEST_CASE("a DeviceMesh keeps the millimetres of a cloud in survey coordinates") {
    mesh::Mesh survey;
    for (const Float3& point : lattice(20, 20, 2)) {
        survey.vertices.push_back({5e5 + 1e-3 * point[0], 5.4e6 + 1e-3 * point[1], 300 + 1e-3 * point[2]});
    }
    for_each_form([&](const Context& context) {
        const mesh::DeviceMesh cloud(context, survey);
        BufferGPU<NearPoint> found(context);
        cloud.bvh().nearest_points(cloud.positions(), 2, found);
        const std::vector<NearPoint> nearest = found.download();
        for (std::uint32_t index = 0; index < survey.vertices.size(); ++index) {
            REQUIRE(nearest[2 * std::size_t{index}] == NearPoint{0, index});
            REQUIRE(std::abs(nearest[2 * std::size_t{index} + 1].distance - 1e-3) < 1e-8);
        }
    });
}

TEST_CASE("points that are not finite are left out, and such queries miss") {
    Points sparse = lattice(30, 30, 1);
    for (std::size_t index = 1; index < sparse.size(); ++index) {
        sparse[index][index % 3] += index % 10 == 0 ? 0 : index % 2 == 0 ? not_a_number : -INFINITY;
    }
    for_each_form([&](const Context& context) {
        const Cloud cloud(context, sparse);
        CHECK(cloud.bvh.point_count() == 90);
        CHECK(cloud.bvh.triangle_count() == 0);
        cloud.check(concatenated({random_points(20, 30), {sparse[0]}}), 16, 8);
        CHECK(cloud.nearest({sparse[1], sparse[2]}, 2) == std::vector<NearPoint>(4));

        for (const Points& none : {Points{}, Points(40, sparse[2])}) {
            mesh::RayIntersectionBuffer hits(context);
            Cloud(context, none).bvh.closest_points(on_device(context, random_points(3, 1)), hits);
            CHECK(hits.download() == Hits(3));
        }
    });
}

TEST_CASE("a query that a tree cannot answer is refused, with the cause") {
    for_each_form([](const Context& context) {
        const Cloud cloud(context, concatenated({random_points(9, 1), {{not_a_number, 0, 0}}}));
        const Scene scene(context, ball(1));
        const auto queries = on_device(context, random_points(3, 1));
        BufferGPU<NearPoint> found(context, 2);
        BufferGPU<std::uint64_t> offsets(context);
        mesh::RayIntersectionBuffer hits(context);
        check_throws<ArgumentError>([&] { cloud.bvh.nearest_points(queries, 10, found); }, {"10 nearest", "only 9"});
        check_throws<ArgumentError>([&] { cloud.bvh.nearest_points(queries, 0, found); }, {"from 1 to 256"});
        check_throws<ArgumentError>([&] { cloud.bvh.nearest_points(queries, 257, found); }, {"from 1 to 256"});
        check_throws<ArgumentError>([&] { cloud.bvh.points_within(queries, -1, found, offsets); }, {"radius is -1"});
        check_throws<ArgumentError>([&] { cloud.bvh.cast_rays(queries, queries, hits); }, {"holds points"});
        check_throws<ArgumentError>([&] { scene.bvh.nearest_points(queries, 1, found); }, {"holds triangles"});
        check_throws<ArgumentError>([&] { scene.bvh.points_within(queries, 1, found, offsets); }, {"holds triangles"});
        CHECK(found.count() == 2);
    });
}

TEST_CASE("a kernel of one's own asks a cloud what the host does, and finds no points among triangles") {
    for_each_form([](const Context& context) {
        const Cloud cloud(context, ball(4).vertices);
        const Points queries = random_points(64, 1.2F);
        const Kernel query =
            Module::load(context, CLBUF_SOURCE_DIR "/tests/mesh/bvh/user_cloud.cl", mesh::Bvh::module_options(context))
                .kernel("query");
        mesh::RayIntersectionBuffer hits(context, 2 * queries.size());
        BufferGPU<NearPoint> nearest(context, 5 * queries.size());
        BufferGPU<std::uint32_t> counts(context, queries.size());

        query(Range{queries.size()}.groups_of(1), Scene(context, ball(2)).bvh.data(), on_device(context, queries), 0.3F,
              hits, nearest, counts);
        CHECK(nearest.download() == std::vector<NearPoint>(nearest.count()));
        CHECK(counts.download() == std::vector<std::uint32_t>(queries.size()));

        query(Range{queries.size()}.groups_of(1), cloud.bvh.data(), on_device(context, queries), 0.3F, hits, nearest,
              counts);
        const Hits found = hits.download();
        const std::vector<NearPoint> ranked = nearest.download();
        const std::vector<std::uint32_t> inside = counts.download();
        for (std::size_t i = 0; i < queries.size(); ++i) {
            const std::vector<double> wanted = sorted_distances(cloud.points, queries[i]);
            CHECK(found[2 * i].triangle == ranked[5 * i].index);
            CHECK(!found[2 * i + 1].found());
            CHECK(cloud.is_right(std::span(ranked).subspan(5 * i, 5), queries[i], wanted));
            CHECK(inside[i] == std::ranges::upper_bound(wanted, 0.3) - wanted.begin());
        }
    });
}

} // namespace clbuf::test
