#include "scene.hpp"

#include <support/contexts.hpp>

#include <algorithm>
#include <cmath>

namespace clbuf::test {
namespace {

constexpr double rounding = 1e-6;

template <class Cast>
Hits cast_with(const Scene& scene, Cast cast, const oracle::Rays& rays, const mesh::RayOptions& options) {
    mesh::RayIntersectionBuffer hits(scene.context);
    (scene.bvh.*cast)(on_device(scene.context, rays.origins), on_device(scene.context, rays.directions), hits, options);
    return hits.download();
}

} // namespace

Context context_posing_as(DeviceType type) {
    return Context(test_options(
        {.device = shared_context().device(), .configure = [type](Device& device) { device.type = type; }}));
}

void for_each_form(const std::function<void(const Context&)>& body) {
    static const std::array contexts{context_posing_as(DeviceType::cpu), context_posing_as(DeviceType::gpu)};
    for (const Context& context : contexts) {
        INFO("as a ", std::string(to_string(context.device().type)));
        body(context);
    }
}

Scene::Scene(const Context& owner, oracle::Surface mesh)
    : context(owner), surface(std::move(mesh)),
      bvh(context, on_device(context, surface.vertices), on_device(context, surface.triangles)) {}

Hits Scene::closest(const oracle::Points& queries, const mesh::ClosestPointOptions& options) const {
    mesh::RayIntersectionBuffer hits(context);
    bvh.closest_points(on_device(context, queries), hits, options);
    return hits.download();
}

Hits Scene::first_hits(const oracle::Rays& rays, const mesh::RayOptions& options) const {
    return cast_with(*this, &mesh::Bvh::cast_rays, rays, options);
}

Hits Scene::any_hits(const oracle::Rays& rays, const mesh::RayOptions& options) const {
    return cast_with(*this, &mesh::Bvh::cast_rays_any, rays, options);
}

std::vector<Hits> Scene::all_hits(const oracle::Rays& rays, const mesh::RayOptions& options) const {
    mesh::RayIntersectionBuffer hits(context);
    BufferGPU<std::uint64_t> offsets(context);
    bvh.cast_rays_all(on_device(context, rays.origins), on_device(context, rays.directions), hits, offsets, options);
    const Hits flat = hits.download();
    const std::vector<std::uint64_t> starts = offsets.download();
    REQUIRE(starts.size() == rays.origins.size() + 1);
    REQUIRE(starts.back() == flat.size());
    std::vector<Hits> lists;
    for (std::size_t ray = 0; ray < rays.origins.size(); ++ray) {
        lists.emplace_back(flat.data() + starts[ray], flat.data() + starts[ray + 1]);
    }
    return lists;
}

void Scene::check_closest(const oracle::Points& queries, double size) const {
    const Hits hits = closest(queries);
    REQUIRE(hits.size() == queries.size());
    for (std::size_t query = 0; query < queries.size(); ++query) {
        CAPTURE(query);
        const double expected = oracle::distance_to_surface(surface, queries[query]);
        const double tolerance = rounding * (size + expected);
        REQUIRE(std::abs(hits[query].distance - expected) <= tolerance);
        REQUIRE(std::abs(oracle::distance_to_hit(surface, hits[query], queries[query]) - expected) <= tolerance);
    }
}

void Scene::check_rays(const oracle::Rays& rays, double size) const {
    const Hits first = first_hits(rays);
    const Hits any = any_hits(rays);
    const std::vector<Hits> all = all_hits(rays);
    for (std::size_t ray = 0; ray < rays.origins.size(); ++ray) {
        CAPTURE(ray);
        const auto& origin = rays.origins[ray];
        const auto& direction = rays.directions[ray];
        // Rounding may decide a crossing that is this close to an edge either way.
        constexpr double margin = 1e-2;
        REQUIRE(all[ray].size() >= oracle::crossings(surface, origin, direction, margin).size());
        REQUIRE(all[ray].size() <= oracle::crossings(surface, origin, direction, -margin).size());
        float previous = 0;
        for (const mesh::Hit& hit : all[ray]) {
            REQUIRE(oracle::ray_hit_error(surface, hit, origin, direction) <= rounding * (size + hit.distance));
            REQUIRE(hit.distance >= previous);
            previous = hit.distance;
        }
        if (all[ray].empty()) {
            REQUIRE(first[ray] == mesh::Hit{});
            REQUIRE(any[ray] == mesh::Hit{});
        } else {
            REQUIRE(std::abs(first[ray].distance - all[ray][0].distance) <= rounding * size);
            for (const mesh::Hit& hit : {first[ray], any[ray]}) {
                REQUIRE(oracle::ray_hit_error(surface, hit, origin, direction) <= rounding * (size + hit.distance));
            }
        }
    }
}

oracle::Rays random_rays(std::size_t count) {
    return oracle::aimed(oracle::random_points(count, 2, 2), oracle::random_points(count, 1, 3));
}

} // namespace clbuf::test
