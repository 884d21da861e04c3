#pragma once

#include <clbuf/buffer.hpp>
#include <clbuf/export.hpp>
#include <clbuf/mesh/bvh.hpp>
#include <clbuf/mesh/geometry.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

namespace clbuf::mesh {

/// How to put a mesh on the device.
struct DeviceMeshOptions {
    /// The point that the device's coordinates are relative to. By default it is a round point near the middle of the
    /// mesh, wherever its strays lie; or zero, for buffers that are already on the device.
    std::optional<Point> origin;
    /// Vertices on open edges count as one if they lie within this distance. The default is a millionth of the
    /// diagonal, and at most a thousandth of a typical edge. Vertices at the very same position always do.
    std::optional<double> weld_tolerance;
};

/// How triangles join. Side `3 * t + k` runs from corner `k` of triangle `t` to its next corner.
struct Neighbours {
    /// In `across`: no other face shares the side, but for copies of its own.
    static constexpr std::uint32_t open = 0xffffffff;

    /// For each side, a side of another triangle on the same edge, or `open`. Two sides that name each other belong
    /// to one body. Where more than two triangles share an edge they are paired in the mesh's order.
    BufferGPU<std::uint32_t> across;
    /// For each triangle, an earlier one that it duplicates, facing either way; or else itself.
    /// It is empty if there are no duplicates, and a kernel then sees a null pointer.
    BufferGPU<std::uint32_t> originals;
    /// For each vertex, 1 if an open edge ends there.
    BufferGPU<std::uint8_t> on_boundary;
    /// The number of open edges: zero for a closed mesh.
    std::size_t boundary_edges = 0;
};

/// The vertices that share an edge with each vertex.
struct OneRings {
    /// Vertex `v` has the `vertices` from `starts[v]` up to `starts[v + 1]`, in rising order.
    BufferGPU<std::uint32_t> starts;
    BufferGPU<std::uint32_t> vertices;
};

/// A set of triangles that are joined by their edges.
struct Body {
    std::uint32_t triangles = 0;
    /// 1 if it has an open edge or cannot be made to face one way, or if welding closed a gap in the mesh; else 0.
    std::uint32_t is_open = 0;
};

/// A mesh's connected bodies, numbered in the order of their first triangles.
struct Bodies {
    /// The label of a triangle that names a vertex twice.
    static constexpr std::uint32_t none = 0xffffffff;

    BufferGPU<Body> list;
    /// For each triangle, the number of its body.
    BufferGPU<std::uint32_t> labels;
    /// For each triangle, 1 if it faces the same way as its body's first triangle, and else -1.
    BufferGPU<std::int8_t> agreement;
};

/// Which way is outside. A body that is closed, or nearly so, is a solid; any other is a sheet.
struct Orientation {
    /// For each triangle, 1 if it faces outwards and -1 if it has to be turned. A cavity faces into its hollow, and a
    /// sheet the way that most of its area does.
    BufferGPU<std::int8_t> facing;
    /// The same for the triangles of solids, and 0 for the rest: the weights that `bvh_winding` takes.
    BufferGPU<std::int8_t> weights;
    std::size_t solids = 0;
    /// Whether no solid has a hole or a crack.
    bool is_watertight = true;
    /// Whether sheets make up a third of the area, strays aside, or one has more triangles than all the solids.
    /// Anything less is taken for debris, which gives no sign to a distance.
    bool has_sheets = false;
    /// If so, a negative winding number is that of two cavities, and outside. Otherwise it is that of a lobe which is
    /// turned inside out, and inside.
    bool cavities_overlap = false;
};

/// A mesh or point cloud on the device. Each derived quantity is computed there when it is first asked for, and kept.
///
/// A DeviceMesh is a handle: copies share the mesh. Threads may call its const functions at once. The references and
/// views that they give stay good until the quantity is dropped, by update_positions() or drop_tree().
class CLBUF_MESH_API DeviceMesh {
public:
    /// Uploads a mesh. A vertex that is not finite is missing: it keeps its number, and its triangles are left out.
    /// Throws `ArgumentError` for an index out of range, or a mesh too large or too small for floats.
    DeviceMesh(const Context& context, const Mesh& mesh, const DeviceMeshOptions& options = {});

    /// Takes over buffers of element size 3, with no triangles for a point cloud. Throws for an index out of range.
    DeviceMesh(BufferGPU<float> positions, BufferGPU<std::uint32_t> triangles, const DeviceMeshOptions& options = {});

    // There is no moved-from state: a move copies the handle.
    DeviceMesh(const DeviceMesh&) = default;
    DeviceMesh& operator=(const DeviceMesh&) = default;

    Context context() const;
    /// Add this to a position to get the mesh's own coordinates.
    const Point& origin() const noexcept;
    /// Relative to origin(), with element size 3.
    BufferView<const float> positions() const;
    /// As they were given, with element size 3.
    BufferView<const std::uint32_t> triangles() const;
    /// For each vertex, 1 if a triangle uses it. It is empty for a point cloud, whose finite points all count.
    BufferView<const std::uint8_t> is_used() const;
    /// How many vertices of the uploaded mesh were not finite.
    std::size_t missing_vertices() const noexcept;

    /// Lets `change` write the positions, then drops what depends on them. Topology that was computed is kept.
    void update_positions(const std::function<void(const BufferView<float>&)>& change);
    /// Frees the tree, which is the largest of the quantities. It is built again when it is next needed.
    void drop_tree();

    // Topology. It outlives a change of the positions.

    /// The triangles with each welded vertex replaced by the first of its group. The rest of the topology uses these.
    BufferView<const std::uint32_t> welded_triangles() const;
    const Neighbours& neighbours() const;
    /// Each edge once, as its lower and its higher vertex.
    BufferView<const std::uint32_t> edges() const;
    const OneRings& one_rings() const;
    const Bodies& bodies() const;

    // Geometry. These throw `ArgumentError` if a vertex in use has stopped being finite.

    /// How many vertices are in use.
    std::size_t used_vertices() const;
    /// The box around the vertices in use, relative to origin().
    const Bounds& bounds() const;
    /// The same without strays: the few vertices, up to about 1%, that lie farther from the rest than it is wide.
    const Bounds& core_bounds() const;
    /// For each triangle; zero for a duplicate.
    BufferView<const float> areas() const;
    /// The sum of areas(). Waits for the device.
    double area() const;
    const Orientation& orientation() const;
    /// Outward unit normals with element size 3, weighted by the triangles' angles. Welded vertices have theirs in the
    /// first of their group; a vertex with no area around it has zero. A cloud's are those of estimate_normals(), from
    /// 16 sites, or from all that there are.
    BufferView<const float> vertex_normals() const;
    /// The tree of the triangles, or of a cloud's finite points.
    const Bvh& bvh() const;
    /// The tree of the points that a cloud's surface is judged by, under their own numbers: one of each set of repeats,
    /// exact or jittered. It is bvh() itself for most clouds, and for any mesh.
    const Bvh& sites() const;

    /// Resizes `is_inside`, and gives 1 for each point that lies inside the union of the solids, else 0.
    /// The points are relative to origin(), with element size 3.
    void contains(const BufferView<const float>& points, BufferGPU<std::uint8_t>& is_inside) const;

private:
    struct State;

    std::shared_ptr<State> state_;
};

} // namespace clbuf::mesh
