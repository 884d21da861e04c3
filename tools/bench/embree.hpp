#pragma once

#include "../../tests/mesh/bvh/oracle.hpp"

#include <memory>
#include <vector>

struct RTCSceneTy;

namespace clbuf::bench {

#ifdef CLBUF_BENCH_EMBREE
constexpr bool has_embree = true;
#else
constexpr bool has_embree = false;
#endif

/// The peer for mesh queries: Embree on all cores. Results are distances, infinite for a miss.
class EmbreeScene {
public:
    enum class Builder { morton, binned, spatial_splits };

    /// Builds the tree over the mesh in place, so `surface` must outlive it, and its vertices need spare capacity for
    /// Embree's last 16-byte load.
    EmbreeScene(const oracle::Surface& surface, Builder builder, bool robust);

    void closest_points(const oracle::Points& queries, std::vector<float>& distances) const;
    void cast_rays(const oracle::Rays& rays, std::vector<float>& distances) const;

private:
    const oracle::Surface* surface_;
    std::shared_ptr<RTCSceneTy> scene_;
};

} // namespace clbuf::bench
