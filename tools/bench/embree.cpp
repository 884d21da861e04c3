#include "embree.hpp"

#include "all_cores.hpp"

#include <embree3/rtcore.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace clbuf::bench {
namespace {

using oracle::Float3;

constexpr float no_hit = std::numeric_limits<float>::infinity();

RTCDevice embree_device() {
    static RTCDevice device = rtcNewDevice(nullptr);
    return device;
}

Float3 difference(const Float3& a, const Float3& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

float inner(const Float3& a, const Float3& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// The weights of B and C at a triangle's nearest point, by Voronoi regions with early exits: the fastest scalar way,
/// and the one that Embree's users take. It leaves this step to them.
std::array<float, 2> nearest_weights(const Float3& ap, const Float3& ab, const Float3& ac) {
    const float ab_at_a = inner(ab, ap);
    const float ac_at_a = inner(ac, ap);
    if (ab_at_a <= 0 && ac_at_a <= 0) {
        return {0, 0};
    }
    const float ab_at_b = inner(ab, difference(ap, ab));
    const float ac_at_b = inner(ac, difference(ap, ab));
    if (ab_at_b >= 0 && ac_at_b <= ab_at_b) {
        return {1, 0};
    }
    const float ab_at_c = inner(ab, difference(ap, ac));
    const float ac_at_c = inner(ac, difference(ap, ac));
    if (ac_at_c >= 0 && ab_at_c <= ac_at_c) {
        return {0, 1};
    }
    const float of_c = ab_at_a * ac_at_b - ab_at_b * ac_at_a;
    if (of_c <= 0 && ab_at_a >= 0 && ab_at_b <= 0) {
        return {ab_at_a / (ab_at_a - ab_at_b), 0};
    }
    const float of_b = ab_at_c * ac_at_a - ab_at_a * ac_at_c;
    if (of_b <= 0 && ac_at_a >= 0 && ac_at_c <= 0) {
        return {0, ac_at_a / (ac_at_a - ac_at_c)};
    }
    const float of_a = ab_at_b * ac_at_c - ab_at_c * ac_at_b;
    if (of_a <= 0 && ac_at_b >= ab_at_b && ab_at_c >= ac_at_c) {
        const float along = (ac_at_b - ab_at_b) / (ac_at_b - ab_at_b + ab_at_c - ac_at_c);
        return {1 - along, along};
    }
    const float per_sum = 1 / (of_a + of_b + of_c);
    return {of_b * per_sum, of_c * per_sum};
}

bool shrink_to_triangle(RTCPointQueryFunctionArguments* arguments) {
    const auto& surface = *static_cast<const oracle::Surface*>(arguments->userPtr);
    RTCPointQuery& query = *arguments->query;
    const auto& [a, b, c] = surface.triangles[arguments->primID];
    const Float3 ap = difference({query.x, query.y, query.z}, surface.vertices[a]);
    const Float3 ab = difference(surface.vertices[b], surface.vertices[a]);
    const Float3 ac = difference(surface.vertices[c], surface.vertices[a]);
    const auto [u, v] = nearest_weights(ap, ab, ac);
    const Float3 rest{ap[0] - u * ab[0] - v * ac[0], ap[1] - u * ab[1] - v * ac[1], ap[2] - u * ab[2] - v * ac[2]};
    const bool is_nearer = inner(rest, rest) < query.radius * query.radius;
    if (is_nearer) {
        query.radius = std::sqrt(inner(rest, rest));
    }
    return is_nearer;
}

} // namespace

EmbreeScene::EmbreeScene(const oracle::Surface& surface, Builder builder, bool robust)
    : surface_(&surface), scene_(rtcNewScene(embree_device()), rtcReleaseScene) {
    const RTCBuildQuality quality = std::array{RTC_BUILD_QUALITY_LOW, RTC_BUILD_QUALITY_MEDIUM,
                                               RTC_BUILD_QUALITY_HIGH}[static_cast<std::size_t>(builder)];
    rtcSetSceneBuildQuality(scene_.get(), quality);
    rtcSetSceneFlags(scene_.get(), robust ? RTC_SCENE_FLAG_ROBUST : RTC_SCENE_FLAG_NONE);
    RTCGeometry geometry = rtcNewGeometry(embree_device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetGeometryBuildQuality(geometry, quality);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, surface.vertices.data(), 0,
                               sizeof(surface.vertices[0]), surface.vertices.size());
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, surface.triangles.data(), 0,
                               sizeof(surface.triangles[0]), surface.triangles.size());
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene_.get());
    if (const RTCError error = rtcGetDeviceError(embree_device()); error != RTC_ERROR_NONE) {
        throw std::runtime_error("Embree failed with error " + std::to_string(error));
    }
}

void EmbreeScene::closest_points(const oracle::Points& queries, std::vector<float>& distances) const {
    distances.resize(queries.size());
    on_all_cores(queries.size(), [&](std::size_t item) {
        RTCPointQuery query{queries[item][0], queries[item][1], queries[item][2], 0, no_hit};
        RTCPointQueryContext context;
        rtcInitPointQueryContext(&context);
        rtcPointQuery(scene_.get(), &query, &context, shrink_to_triangle, const_cast<oracle::Surface*>(surface_));
        distances[item] = query.radius;
    });
}

void EmbreeScene::cast_rays(const oracle::Rays& rays, std::vector<float>& distances) const {
    distances.resize(rays.origins.size());
    on_all_cores(distances.size(), [&](std::size_t item) {
        const auto& [x, y, z] = rays.origins[item];
        const auto& [along_x, along_y, along_z] = rays.directions[item];
        RTCRayHit cast{};
        cast.ray = {x, y, z, 0, along_x, along_y, along_z, 0, no_hit, ~0U, 0, 0};
        cast.hit.geomID = RTC_INVALID_GEOMETRY_ID;
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcIntersect1(scene_.get(), &context, &cast);
        distances[item] = cast.ray.tfar;
    });
}

} // namespace clbuf::bench
