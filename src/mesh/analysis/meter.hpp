#pragma once

#include "../device/launch.hpp"

#include <clbuf/mesh/surface.hpp>
#include <clbuf/mesh/transform.hpp>

#include <limits>

namespace clbuf::mesh::detail {

/// A 3 x 4 matrix that takes one mesh's device coordinates to another's.
struct Placement {
    std::array<std::array<float, 4>, 3> rows;
};

/// `transform` as it acts on coordinates relative to `from`, giving those relative to `to`.
Placement placement_between(const Point& from, const Transform& transform, const Point& to);

/// The largest magnitudes measured so far: of all points, and of those in the overlap.
struct Peaks {
    float all, overlap;
};

/// Points to measure, and what else to record of them.
struct Queries {
    In<float> points;
    /// A point whose flag is zero gets an infinite distance.
    std::optional<In<std::uint8_t>> is_used;
    /// One for each run of `run_length` points, which is either `shortest_run` or all of them.
    std::optional<In<Placement>> placements;
    std::size_t run_length = none;
    /// For points that were computed on faces: distances below this are rounding, and count as zero.
    float noise = 0;
    /// A farther point leaves the overlap's peak alone, since its match has yet to be judged.
    float trusted_distance = std::numeric_limits<float>::infinity();

    /// Receives each point's closest triangle, or nearest point of a cloud.
    std::optional<Out<std::uint32_t>> nearest;
    /// Is raised to the largest distances.
    std::optional<Out<Peaks>> peaks;

    static constexpr std::size_t shortest_run = 256;
};

/// Measures points against a mesh or a cloud, in passes that fit the memory budget. It never waits for the device.
class Meter {
public:
    /// Has the mesh compute what is needed.
    Meter(const DeviceMesh& mesh, bool is_signed);
    /// Takes its signs from an orientation of the caller's, which must outlive it.
    Meter(const DeviceMesh& mesh, const Orientation& orientation);

    void measure(const Queries& queries, const Out<SurfaceDistance>& results) const;

    const DeviceMesh& mesh() const noexcept { return mesh_; }
    /// A cloud of a few points has no sides, whatever was asked for.
    bool is_signed() const noexcept { return is_signed_; }

private:
    void measure_pass(const Queries& queries, std::size_t first, std::size_t count,
                      const Out<SurfaceDistance>& results) const;
    /// Flags the points that are inside a solid or behind a sheet.
    void find_negative(const In<float>& points, const In<Hit>& hits, const Out<std::uint8_t>& is_negative) const;

    DeviceMesh mesh_;
    bool is_signed_;
    const Orientation* orientation_ = nullptr;
};

/// The device memory that a context may still take.
std::size_t spare_bytes(const Context& context);

/// How many points to measure at once: enough to fill the device, and few enough for what is left of its budget.
/// It is a multiple of Queries::shortest_run.
std::size_t points_per_pass(const Context& context);

/// The rounding of a point that is computed on one of the mesh's faces, strays aside.
float rounding_noise(const DeviceMesh& mesh);

} // namespace clbuf::mesh::detail
