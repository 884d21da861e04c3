#include "depth_buffer.hpp"

#include <clbuf/mesh/threads.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace clbuf::cli {

namespace {

/// The first pixel whose centre is at or beyond `place`, kept within the view.
int first_pixel_from(double place) {
    return place > 0 ? static_cast<int>(std::ceil(std::min<double>(place, Camera::view_size) - 0.5)) : 0;
}

/// Turns a float's bits into an integer of the same order, and back.
std::int32_t in_order(std::int32_t bits) {
    return bits < 0 ? bits ^ 0x7fffffff : bits;
}

constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

/// Where an edge crosses the height `y`. It starts from the nearer end, since the other may be a far stray.
mesh::Point crossing(const mesh::Point& a, const mesh::Point& b, double y) {
    const mesh::Point& from = y - a[1] < b[1] - y ? a : b;
    const double share = (y - from[1]) / (b[1] - a[1]);
    return {from[0] + share * (b[0] - a[0]), y, from[2] + share * (b[2] - a[2])};
}

} // namespace

DepthBuffer::DepthBuffer(const mesh::Mesh& mesh, std::span<const Splat> splats, const Camera& camera)
    : nearest_(std::size_t{Camera::view_size} * Camera::view_size) {
    const bool is_cloud = mesh.triangles.empty();
    const auto seen = [&](std::uint32_t vertex) { return camera.to_view(mesh.vertices[vertex]); };
    const std::size_t count = is_cloud ? splats.size() : mesh.triangles.size();
    mesh::parallel_for(count, 2048, [&](std::size_t begin, std::size_t end) {
        for (auto item = static_cast<std::uint32_t>(begin); item < end; ++item) {
            if (is_cloud) {
                const auto& [point, normal, radius] = splats[item];
                const double pixels = radius > 0 ? std::clamp(radius * camera.scale(), 1.5, 100.0) : 10;
                draw_disc(seen(point), camera.turned(normal), pixels, item);
            } else {
                const auto [a, b, c] = mesh.triangles[item];
                draw_triangle({seen(a), seen(b), seen(c)}, item);
            }
        }
    });
}

std::optional<DepthBuffer::Fragment> DepthBuffer::at(int x, int y) const {
    const std::uint64_t packed = nearest_[y * Camera::view_size + x];
    if (packed == 0) {
        return std::nullopt;
    }
    const auto nearness = std::bit_cast<float>(in_order(static_cast<std::int32_t>((packed ^ sign_bit) >> 32)));
    return Fragment{static_cast<std::uint32_t>(packed), -nearness};
}

void DepthBuffer::draw_triangle(std::array<mesh::Point, 3> corners, std::uint32_t item) {
    const auto [least, most] = std::minmax({corners[0][1], corners[1][1], corners[2][1]});
    const int first_row = first_pixel_from(least);
    const int end_row = first_pixel_from(most);
    if (first_row >= end_row) {
        return;
    }
    std::sort(corners.begin(), corners.end(), [](const auto& a, const auto& b) { return a[1] < b[1]; });
    const auto& [top, middle, bottom] = corners;
    for (int row = first_row; row < end_row; ++row) {
        const double y = row + 0.5;
        const mesh::Point a = crossing(top, bottom, y);
        const mesh::Point b = y < middle[1] ? crossing(top, middle, y) : crossing(middle, bottom, y);
        draw_row(row, a[0] < b[0] ? a : b, a[0] < b[0] ? b : a, item);
    }
}

void DepthBuffer::draw_disc(const mesh::Point& centre, const mesh::Point& normal, double radius, std::uint32_t item) {
    const auto [x, y, depth] = centre;
    // A disc that is seen edge on keeps some width.
    const double towards = std::copysign(std::max(std::abs(normal[2]), 0.3), normal[2]);
    const int end_row = first_pixel_from(y + radius);
    const int end_column = first_pixel_from(x + radius);
    for (int row = first_pixel_from(y - radius); row < end_row; ++row) {
        for (int column = first_pixel_from(x - radius); column < end_column; ++column) {
            const double right = column + 0.5 - x;
            const double down = row + 0.5 - y;
            const double deeper = -(normal[0] * right + normal[1] * down) / towards;
            // Each disc falls away from its centre, so that a pixel goes to the nearest point among its neighbours.
            if (const double square = right * right + down * down + deeper * deeper; square <= radius * radius) {
                draw_pixel(column, row, depth + deeper + 2 * std::sqrt(square), item);
            }
        }
    }
}

void DepthBuffer::draw_row(int y, const mesh::Point& left, const mesh::Point& right, std::uint32_t item) {
    const int end = first_pixel_from(right[0]);
    for (int x = first_pixel_from(left[0]); x < end; ++x) {
        draw_pixel(x, y, std::lerp(left[2], right[2], (x + 0.5 - left[0]) / (right[0] - left[0])), item);
    }
}

void DepthBuffer::draw_pixel(int x, int y, double depth, std::uint32_t item) {
    const auto key = static_cast<std::uint32_t>(in_order(std::bit_cast<std::int32_t>(static_cast<float>(-depth))));
    const std::uint64_t packed = (std::uint64_t{key} << 32 | item) ^ sign_bit;
    std::atomic<std::uint64_t>& nearest = nearest_[y * Camera::view_size + x];
    for (std::uint64_t old = nearest; old < packed && !nearest.compare_exchange_weak(old, packed);) {
    }
}

} // namespace clbuf::cli
