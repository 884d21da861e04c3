#include "fitter.hpp"

#include <Eigen/Eigenvalues>

#include <optional>

namespace clbuf::mesh::alignment {
namespace {

/// The derivatives of a sample's distance by a Motion, then that distance.
using Row = Eigen::Matrix<float, 8, 1>;
using Products = Eigen::Matrix<double, 8, 8>;

/// Matches beyond this many reaches have almost no weight.
constexpr double reaches_in_sight = 4;

/// The geometric mean of the distances in sight, or nothing if they are too few to fit. It ignores outliers much as a
/// median does, and five times it is about three standard deviations of Gaussian noise.
std::optional<double> typical_distance(std::span<const Match> matches, double scale, double reach) {
    constexpr double fewest_matches = 8;
    const auto unit = static_cast<float>(1 / scale);
    const auto sight = static_cast<float>(reaches_in_sight * reach * scale);
    double logarithms = 0;
    double count = 0;
    for (const Match& match : matches) {
        if (match.distance >= 0 && match.distance < sight) {
            logarithms += std::log(match.distance * unit + 2e-7F);
            ++count;
        }
    }
    return count < fewest_matches ? std::nullopt : std::optional(std::exp(logarithms / count));
}

/// The normal equations, under Geman-McClure weights. Also notes the candidate's inliers.
Products sum_products(Candidate& candidate, std::span<const Eigen::Vector3f> samples, std::span<const Match> matches) {
    const auto unit = static_cast<float>(1 / scale_of(candidate.pose));
    const Eigen::Matrix3f rotation = candidate.pose.linear().cast<float>() * unit;
    const auto reach = static_cast<float>(candidate.reach);
    Products products = Products::Zero();
    double inliers = 0;
    double squares = 0;
    // Floats are quick, and exact enough for a short run.
    constexpr std::size_t run = 64;
    for (std::size_t first = 0; first < matches.size(); first += run) {
        Eigen::Matrix<float, 8, 8> sum = Eigen::Matrix<float, 8, 8>::Zero();
        for (std::size_t i = first; i < std::min(first + run, matches.size()); ++i) {
            const float distance = matches[i].distance * unit;
            if (distance >= 0 && distance < reaches_in_sight * reach) {
                const Eigen::Vector3f direction(matches[i].direction.data());
                const Eigen::Vector3f arm = rotation * samples[i];
                const Eigen::Vector3f torque = arm.cross(direction);
                Row row{torque.x(),
                        torque.y(),
                        torque.z(),
                        direction.x(),
                        direction.y(),
                        direction.z(),
                        arm.dot(direction) - distance,
                        distance};
                row *= reach * reach / (reach * reach + distance * distance);
                for (int column = 0; column < 8; ++column) {
                    sum.col(column) += row * row[column];
                }
                if (distance <= std::min<double>(reach, Agreement::horizon)) {
                    ++inliers;
                    squares += double{distance} * distance;
                }
            }
        }
        products += sum.cast<double>();
    }
    candidate.inliers = inliers / static_cast<double>(matches.size());
    candidate.rms = std::sqrt(squares / std::max(inliers, 1.0));
    return products;
}

/// Takes one Gauss-Newton step.
void advance(Candidate& candidate, std::span<const Eigen::Vector3f> samples, std::span<const Match> matches,
             bool with_scale) {
    const double scale = scale_of(candidate.pose);
    candidate.agreement = Agreement(matches, scale);
    const std::optional<double> typical = typical_distance(matches, scale, candidate.reach);
    if (!typical) {
        candidate.state = Candidate::State::lost;
        candidate.inliers = candidate.rms = 0;
        return;
    }
    candidate.reach = std::isinf(candidate.reach) ? 5 * *typical : candidate.reach;
    Products products = sum_products(candidate, samples, matches);
    // Where flat faces already fit, the few points that hold the pose must not become outliers at once.
    const bool is_narrowing = 5 * *typical < candidate.reach / 3;
    candidate.reach = std::max(5 * *typical, candidate.reach / 3);

    if (!with_scale) {
        const double stiff = products.trace();
        products.row(6).setZero();
        products.col(6).setZero();
        products(6, 6) = stiff;
    }
    // Whatever the shapes leave free is held still: a slide along a plane, or a turn about a pipe's axis.
    const Eigen::SelfAdjointEigenSolver<Eigen::Matrix<double, 7, 7>> system(products.topLeftCorner<7, 7>());
    const auto stiffness = system.eigenvalues().array();
    const Motion pull = system.eigenvectors().transpose() * products.col(7).head<7>();
    const double least_stiffness = 1e-5 * products.diagonal().head<6>().sum();
    Motion step = -system.eigenvectors() * (stiffness > least_stiffness).select(pull.array() / stiffness, 0).matrix();
    step[6] = with_scale ? step[6] : 0;
    const double size = step.norm();
    if (!std::isfinite(size)) {
        candidate.state = Candidate::State::lost;
        return;
    }
    // Matches that hop between two walls can swing the pose to and fro for ever, so each reversal halves the steps.
    const bool reverses = step.dot(candidate.last_step) < -0.5 * size * candidate.last_step.norm();
    candidate.pace = reverses ? candidate.pace / 2 : std::min(1.0, 1.1 * candidate.pace);
    candidate.last_step = step;
    candidate.pose = moved_by(candidate.pose, candidate.pace * step / std::max(1.0, size / 0.4));
    candidate.slides = {system.eigenvectors().col(0), system.eigenvectors().col(1)};
    // It is at rest once a step is smaller than what another draw of the samples would change.
    const double gain = -products.col(7).head<7>().dot(step);
    const bool is_slight = gain < 0.1 * products(7, 7) / static_cast<double>(matches.size());
    if (!is_narrowing &&
        (candidate.pace * size < 1e-6 + *typical / std::sqrt(static_cast<double>(matches.size())) || is_slight)) {
        candidate.state = Candidate::State::at_rest;
    }
}

} // namespace

Pose moved_by(const Pose& pose, const Motion& motion) {
    const Eigen::AngleAxisd turn(motion.head<3>().norm(), motion.head<3>().normalized());
    Pose moved;
    moved.linear() = std::exp(motion[6]) * turn.toRotationMatrix() * pose.linear();
    moved.translation() = pose.translation() + scale_of(pose) * motion.segment<3>(3);
    return moved;
}

std::size_t fit(Matcher& matcher, std::span<Candidate> candidates, const Stage& stage, const Monitor& monitor) {
    std::vector<Candidate*> moving;
    for (Candidate& candidate : candidates) {
        candidate.state = Candidate::State::moving;
        candidate.pace = 1;
        candidate.last_step.setZero();
        moving.push_back(&candidate);
    }
    std::size_t iterations = 0;
    while (!moving.empty() && iterations < stage.iterations) {
        std::vector<Pose> poses;
        double sight = 0;
        for (const Candidate* candidate : moving) {
            poses.push_back(candidate->pose);
            sight = std::max(sight, std::max(Agreement::horizon, reaches_in_sight * candidate->reach) *
                                        scale_of(candidate->pose));
        }
        const std::span<const Match> matches = matcher.match(poses, stage.samples, sight);
        for (std::size_t i = 0; i < moving.size(); ++i) {
            advance(*moving[i], matcher.samples(), matches.subspan(i * stage.samples, stage.samples), stage.with_scale);
        }
        std::erase_if(moving, [](const Candidate* candidate) { return candidate->state != Candidate::State::moving; });
        monitor.report(static_cast<double>(++iterations) / static_cast<double>(stage.iterations));
    }
    return iterations;
}

} // namespace clbuf::mesh::alignment
