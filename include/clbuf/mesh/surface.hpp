#pragma once

#include <clbuf/export.hpp>
#include <clbuf/mesh/device_mesh.hpp>

#include <cstdint>

namespace clbuf::mesh {

/// How far one point is from a Surface.
struct SurfaceDistance {
    /// On a signed surface, positive outside and negative inside. Infinite for a point that is not finite.
    float distance = 0;
    /// 1 if the closest point lies on an open boundary, or the point is more than 100 diagonals from an open mesh.
    std::uint32_t on_boundary = 0;
};

/// What a Surface is prepared for.
struct SurfaceOptions {
    /// Gives distances a sign: negative inside a solid, and behind a sheet. See Orientation.
    bool is_signed = false;
};

/// Measures points against a DeviceMesh, which it shares. A const Surface may be used by several threads.
class CLBUF_MESH_API Surface {
public:
    /// Computes what the measurements need and the mesh still lacks. A cloud is measured by its nearest points.
    explicit Surface(const DeviceMesh& mesh, const SurfaceOptions& options = {});
    /// Uploads the mesh first.
    Surface(const Context& context, const Mesh& mesh, const SurfaceOptions& options = {});

    /// Resizes `results` and measures each point, given relative to `origin()`. Does not wait.
    void distances(const BufferView<const float>& points, BufferGPU<SurfaceDistance>& results) const;

    const DeviceMesh& mesh() const noexcept { return mesh_; }
    Context context() const { return mesh_.context(); }
    /// What the device's coordinates are relative to, so that a mesh far from zero loses no precision.
    const Point& origin() const noexcept { return mesh_.origin(); }

    // The parts of mesh() that a kernel needs to interpret a closest point.

    const Bvh& bvh() const { return mesh_.bvh(); }
    BufferView<const float> vertices() const { return mesh_.positions(); }
    BufferView<const std::uint32_t> triangles() const { return mesh_.welded_triangles(); }
    BufferView<const std::uint32_t> across() const { return mesh_.neighbours().across; }
    BufferView<const std::uint8_t> on_boundary() const { return mesh_.neighbours().on_boundary; }

private:
    DeviceMesh mesh_;
    bool is_signed_;
};

} // namespace clbuf::mesh
