#pragma once

#include "shapes.hpp"

#include <clbuf/mesh/bvh.hpp>

#include <doctest/doctest.h>

#include <functional>
#include <vector>

namespace clbuf::test {

using Hits = std::vector<mesh::Hit>;

/// A new context on the test device, which the library takes for one of this type.
Context context_posing_as(DeviceType type);

/// Runs `body` on the test device twice: with the CPU's form of tree and traversal, and with the GPU's.
void for_each_form(const std::function<void(const Context&)>& body);

template <class Triple>
auto on_device(const Context& context, const std::vector<Triple>& triples) {
    return BufferGPU<typename Triple::value_type>(context, triples, {.element_size = 3});
}

/// A mesh with its tree, queried from and to host memory.
struct Scene {
    Scene(const Context& owner, oracle::Surface mesh);

    Hits closest(const oracle::Points& queries, const mesh::ClosestPointOptions& options = {}) const;
    Hits first_hits(const oracle::Rays& rays, const mesh::RayOptions& options = {}) const;
    Hits any_hits(const oracle::Rays& rays, const mesh::RayOptions& options = {}) const;
    std::vector<Hits> all_hits(const oracle::Rays& rays, const mesh::RayOptions& options = {}) const;

    /// Checks each query's distance and place against the oracle, to within rounding at coordinates of `size`.
    void check_closest(const oracle::Points& queries, double size = 1) const;
    /// Checks the first, any and all hits of each ray likewise.
    void check_rays(const oracle::Rays& rays, double size = 1) const;

    Context context;
    oracle::Surface surface;
    mesh::Bvh bvh;
};

/// Rays from all around that pass through [-1, 1]^3.
oracle::Rays random_rays(std::size_t count);

} // namespace clbuf::test
