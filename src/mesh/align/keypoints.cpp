#include "keypoints.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/Geometry>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>

namespace clbuf::mesh::alignment {
namespace {

/// Points in hashed cubic cells, for finding those within a fixed radius.
class PointGrid {
public:
    PointGrid(std::span<const Eigen::Vector3f> points, float radius)
        : radius_(radius), starts_(std::bit_ceil(points.size()) + 2), entries_(points.size()) {
        for (const Eigen::Vector3f& point : points) {
            ++starts_[slot_of(cell_of(point)) + 2];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::uint32_t i = 0; i < points.size(); ++i) {
            entries_[starts_[slot_of(cell_of(points[i])) + 1]++] = {points[i], i};
        }
    }

    /// Calls `visit` with the index of each point within the radius, and its offset from `centre`.
    void around(const Eigen::Vector3f& centre, auto visit) const {
        // Cells are as wide as the ball, so it touches eight of them.
        const Eigen::Vector3i first = cell_of(centre.array() - radius_);
        std::array<std::size_t, 8> slots{};
        for (int corner = 0; corner < 8; ++corner) {
            const std::size_t slot = slot_of(first + Eigen::Vector3i(corner & 1, corner >> 1 & 1, corner >> 2));
            const bool is_repeat = std::count(slots.begin(), slots.begin() + corner, slot) > 0;
            slots[corner] = slot;
            for (std::uint32_t i = starts_[slot]; i < starts_[slot + 1] && !is_repeat; ++i) {
                if (const Eigen::Vector3f offset = entries_[i].point - centre;
                    offset.squaredNorm() < radius_ * radius_) {
                    visit(entries_[i].index, offset);
                }
            }
        }
    }

private:
    struct Entry {
        Eigen::Vector3f point;
        std::uint32_t index;
    };

    Eigen::Vector3i cell_of(const Eigen::Vector3f& point) const {
        // The shift makes truncation round down.
        return ((point.array() * (0.5F / radius_)).max(-4096.0F).min(4096.0F) + 4096.0F).cast<int>();
    }

    std::size_t slot_of(const Eigen::Vector3i& cell) const {
        const auto bits = cell.cast<std::uint32_t>();
        return ((bits.x() * 0x9e3779b1U + bits.y() * 0x85ebca6bU + bits.z() * 0xc2b2ae35U) >> 10) &
               (starts_.size() - 3);
    }

    float radius_;
    std::vector<std::uint32_t> starts_;
    std::vector<Entry> entries_;
};

/// The moments of the samples around a seed.
struct Patch {
    Eigen::Vector3f seed;
    float count = 0;
    Eigen::Vector3f sum = Eigen::Vector3f::Zero();
    Eigen::Matrix3f products = Eigen::Matrix3f::Zero();
};

/// Poisson-disc sampling: each sample that no patch covers yet seeds one. Patches with few samples are debris.
std::vector<Patch> cover(std::span<const Eigen::Vector3f> samples, float spacing) {
    const PointGrid grid(samples, spacing);
    std::vector<std::uint8_t> is_covered(samples.size());
    std::vector<Patch> patches;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (is_covered[i] == 0) {
            Patch patch{samples[i]};
            grid.around(patch.seed, [&](std::uint32_t index, const Eigen::Vector3f& offset) {
                is_covered[index] = 1;
                patch.count += 1;
                patch.sum += offset;
                patch.products.noalias() += offset * offset.transpose();
            });
            patches.push_back(patch);
        }
    }
    // Early seeds are fair draws from the surface, while late ones favour whatever lies apart from it.
    std::vector<float> counts((patches.size() + 3) / 4);
    std::transform(patches.begin(), patches.begin() + std::ssize(counts), counts.begin(), std::mem_fn(&Patch::count));
    std::ranges::sort(counts);
    std::erase_if(patches, [&](const Patch& patch) { return patch.count < 0.25F * counts[counts.size() / 2]; });
    return patches;
}

} // namespace

std::vector<Keypoint> find_keypoints(std::span<const Eigen::Vector3f> samples, double spacing) {
    std::vector<Keypoint> keypoints;
    std::vector<Eigen::Vector3f> positions;
    for (const Patch& patch : cover(samples, static_cast<float>(spacing))) {
        if (patch.count >= 4) {
            const Eigen::Vector3f mean = patch.sum / patch.count;
            Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
            solver.computeDirect((patch.products / patch.count - mean * mean.transpose()).cast<double>());
            const Eigen::Vector3f normal = solver.eigenvectors().col(0).cast<float>();
            const Eigen::Vector3f tangent = normal.unitOrthogonal();
            Keypoint& keypoint = keypoints.emplace_back(Keypoint{patch.seed + mean, Eigen::Matrix3f::Zero()});
            keypoint.frame << tangent.transpose(), normal.cross(tangent).transpose(), normal.transpose();
            positions.push_back(keypoint.position);
        }
    }
    const PointGrid grid(positions, static_cast<float>(2.5 * spacing));
    for (Keypoint& keypoint : keypoints) {
        float height = 0;
        grid.around(keypoint.position,
                    [&](std::uint32_t, const Eigen::Vector3f& offset) { height += keypoint.frame.row(2).dot(offset); });
        if (height > 0) {
            keypoint.frame.bottomRows<2>() *= -1;
        }
    }
    return keypoints;
}

double estimate_area(std::span<const Eigen::Vector3f> samples) {
    // Few samples need wider patches, or each would be a patch of its own.
    const double spacing = std::max(0.15, 8 / std::sqrt(static_cast<double>(samples.size())));
    return static_cast<double>(cover(samples, static_cast<float>(spacing)).size()) * spacing * spacing /
           keypoint_density;
}

} // namespace clbuf::mesh::alignment
