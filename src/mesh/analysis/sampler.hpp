#pragma once

#include "../device/launch.hpp"

#include <clbuf/mesh/surface.hpp>

namespace clbuf::mesh::detail {

/// Three reasons to sample a triangle; cl/mesh/analysis/samples.cl describes them.
struct Importance {
    float area, core_area, leverage;
};

/// The shares of the samples that go to each reason: for figures by area, and for alignment.
constexpr Importance whole_surface{.area = 0.15F, .core_area = 0.7F, .leverage = 0.15F};
constexpr Importance core_only{.area = 0, .core_area = 1, .leverage = 0};

/// The distances of a mesh's vertices, and the largest of them.
struct VertexDistances {
    In<SurfaceDistance> distances;
    float largest;
};

/// Points on a mesh, in its device coordinates, and the area that each stands for, in units of Sampler::unit_area().
struct Samples {
    BufferGPU<float> points;
    BufferGPU<float> weights;
    /// Of their triangles, as marked_normal() in cl/mesh/analysis/distance.cl gives them. Empty unless they were asked
    /// for.
    BufferGPU<float> normals;
};

/// Spreads stratified samples over a mesh's faces. The same mesh always gives the same samples.
class Sampler {
public:
    /// Waits for the device.
    Sampler(const DeviceMesh& mesh, const Importance& shares, const std::optional<VertexDistances>& measured = {});

    /// Whether there is any area to draw from.
    bool has_area() const noexcept { return has_area_; }
    /// In the mesh's units, without duplicates.
    double area() const noexcept { return area_; }
    double unit_area() const noexcept { return 1 / (double{scale_} * scale_); }

    /// Samples `first` to `first + count` of a set of `total`. Neighbours in that order lie on nearby triangles.
    Samples draw(std::size_t first, std::size_t count, std::size_t total, bool has_normals = false) const;
    static constexpr bool with_normals = true;

private:
    DeviceMesh mesh_;
    float scale_;
    std::size_t block_length_;
    BufferGPU<Importance> weights_;
    BufferGPU<std::uint64_t> starts_;
    Importance mixture_{};
    double area_ = 0;
    bool has_area_ = false;
};

} // namespace clbuf::mesh::detail
