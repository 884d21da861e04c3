#pragma once

#include <clbuf/buffer.hpp>
#include <clbuf/mesh/bvh.hpp>
#include <clbuf/mesh/geometry.hpp>

#include <cstdint>

namespace clbuf::mesh {

/// How far one point is from a Surface.
struct SurfaceDistance {
    /// On a signed surface, positive outside and negative inside. Infinite for a point that is not finite.
    float distance = 0;
    /// 1 if the closest point lies on an open boundary, else 0.
    std::uint32_t on_boundary = 0;
};

/// What a Surface is prepared for.
struct SurfaceOptions {
    /// Prepares pseudonormals, so that distances have a sign. Triangles are first turned as by `oriented`.
    bool is_signed = false;
};

/// A mesh on the device, with its tree and its topology. Device coordinates are relative to `origin()`, so that a
/// mesh far from zero loses no precision. A const Surface may be shared between threads.
class Surface {
public:
    /// Throws `ArgumentError` for a mesh that is invalid, has no triangles, or is too large or small for floats.
    Surface(const Context& context, const Mesh& mesh, const SurfaceOptions& options = {});

    /// Resizes `results` and measures each point, given relative to `origin()`. Does not wait.
    void distances(const BufferView<const float>& points, BufferGPU<SurfaceDistance>& results) const;

    /// The centre of the mesh's bounds.
    const Point& origin() const noexcept { return origin_; }
    /// The tree over vertices() and triangles().
    const Bvh& bvh() const noexcept { return bvh_; }
    Context context() const { return vertices_.context(); }

    /// Relative to origin().
    BufferView<const float> vertices() const { return vertices_; }
    /// From the mesh's `topology` if it is signed, and else from its `boundary_topology`.
    BufferView<const std::uint32_t> triangles() const { return triangles_; }
    BufferView<const std::uint32_t> across() const { return across_; }
    BufferView<const std::uint8_t> on_boundary() const { return on_boundary_; }

private:
    struct Prepared;
    Surface(const Context& context, const Prepared& prepared);

    Point origin_;
    float horizon_;
    BufferGPU<float> vertices_;
    BufferGPU<std::uint32_t> triangles_;
    Bvh bvh_;
    BufferGPU<std::uint32_t> across_;
    BufferGPU<std::uint8_t> on_boundary_;
    BufferGPU<float> planes_;
    BufferGPU<float> normals_;
};

} // namespace clbuf::mesh
