#pragma once

// Makes pairs of partial, noisy scans in unrelated poses from one mesh, with the truth to judge an alignment by.

#include "../analysis/shapes.hpp"

#include <numeric>
#include <random>

namespace clbuf::test::trials {

/// Random numbers that are the same with every standard library.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    double uniform() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

    double gaussian() {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }

    mesh::Point direction() {
        const mesh::Point p{gaussian(), gaussian(), gaussian()};
        const double length = std::hypot(p[0], p[1], p[2]);
        return {p[0] / length, p[1] / length, p[2] / length};
    }

    /// A uniformly random rotation, and a shift of this length.
    mesh::Transform motion(double shift, double scale = 1) {
        const mesh::Point axis{gaussian(), gaussian(), gaussian()};
        const double half_angle = std::atan2(std::hypot(axis[0], axis[1], axis[2]), gaussian());
        const auto [x, y, z] = direction();
        return shapes::motion(half_angle * 360 / std::numbers::pi, axis, {shift * x, shift * y, shift * z}, scale);
    }

private:
    std::mt19937_64 engine_;
};

/// The triangles that pass the test, with only the vertices that they use.
inline mesh::Mesh part_of(const mesh::Mesh& whole, auto keeps) {
    mesh::Mesh part;
    std::vector<std::uint32_t> numbers(whole.vertices.size());
    for (mesh::Triangle triangle : whole.triangles) {
        if (keeps(triangle)) {
            for (std::uint32_t& corner : triangle) {
                if (numbers[corner] == 0) {
                    part.vertices.push_back(whole.vertices[corner]);
                    numbers[corner] = static_cast<std::uint32_t>(part.vertices.size());
                }
                corner = numbers[corner] - 1;
            }
            part.triangles.push_back(triangle);
        }
    }
    return part;
}

/// The slice between two shares of the mesh's area, along a direction.
inline mesh::Mesh slice(mesh::Mesh whole, const mesh::Point& direction, double from, double to) {
    std::ranges::stable_sort(whole.triangles, {}, [&](const mesh::Triangle& triangle) {
        double height = 0;
        for (const std::uint32_t corner : triangle) {
            height = std::inner_product(direction.begin(), direction.end(), whole.vertices[corner].begin(), height);
        }
        return height;
    });
    const double total = area(whole);
    double share = 0;
    return part_of(whole, [&](const mesh::Triangle& t) {
        const double before = share;
        share += mesh::area({{whole.vertices[t[0]], whole.vertices[t[1]], whole.vertices[t[2]]}, {{0, 1, 2}}}) / total;
        return (before + share) / 2 >= from && (before + share) / 2 <= to;
    });
}

/// Adds 300 loose triangles, with 5% of the mesh's area, at random in its box.
inline mesh::Mesh with_debris(mesh::Mesh scan, Dice& dice) {
    constexpr int count = 300;
    const mesh::Bounds box = bounds(scan);
    const double side = std::sqrt(2 * 0.05 * area(scan) / count);
    for (int i = 0; i < count; ++i) {
        mesh::Transform place = dice.motion(0);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            place.translation[axis] = std::lerp(box.min[axis], box.max[axis], dice.uniform());
        }
        const auto first = static_cast<std::uint32_t>(scan.vertices.size());
        scan.vertices.insert(scan.vertices.end(), {place({0, 0, 0}), place({side, 0, 0}), place({0, side, 0})});
        scan.triangles.push_back({first, first + 1, first + 2});
    }
    return scan;
}

/// Bends a mesh smoothly, by about `amount` along each axis, in waves about as long as it is.
inline mesh::Mesh deformed(mesh::Mesh shape, double amount, Dice& dice) {
    const std::vector<mesh::Point> places = shape.vertices;
    const double diagonal = bounds(shape).diagonal();
    for (std::size_t wave = 0; wave < 6; ++wave) {
        const mesh::Point direction = dice.direction();
        const double frequency = (5 + 9 * dice.uniform()) / diagonal;
        const double phase = 2 * std::numbers::pi * dice.uniform();
        for (std::size_t i = 0; i < places.size(); ++i) {
            const double along = std::inner_product(direction.begin(), direction.end(), places[i].begin(), 0.0);
            shape.vertices[i][wave % 3] += amount * std::sin(frequency * along + phase);
        }
    }
    return shape;
}

/// The shares of the whole's area that the two scans have, from opposite ends.
struct Cut {
    double moving = 1;
    double fixed = 1;
};

/// Equal pieces that have this share of themselves in common.
constexpr Cut overlapping(double share) {
    return {1 / (2 - share), 1 / (2 - share)};
}

struct Trial {
    /// The moving scan is in its true place, before its noise and debris, in `truth`.
    mesh::Mesh moving, fixed, truth;
    /// What took it from there.
    mesh::Transform away;
    double diagonal = 0;

    /// How far a result leaves the vertices from where they were cut: the RMS, as a share of the whole's diagonal.
    double error(const mesh::Transform& found) const {
        double squares = 0;
        for (const mesh::Point& start : truth.vertices) {
            const mesh::Point end = found(away(start));
            squares += std::pow(std::hypot(end[0] - start[0], end[1] - start[1], end[2] - start[2]), 2);
        }
        return std::sqrt(squares / static_cast<double>(truth.vertices.size())) / diagonal;
    }
};

/// The seed's lowest bit chooses noise of 0.05% or 0.1% of the diagonal, and the next adds debris.
inline Trial make_trial(const mesh::Mesh& whole, Cut cut, std::uint64_t seed, double scale = 1) {
    Dice dice(seed);
    const mesh::Point direction = dice.direction();
    Trial trial{.fixed = slice(whole, direction, 1 - cut.fixed, 2),
                .truth = slice(whole, direction, -1, cut.moving),
                .diagonal = bounds(whole).diagonal()};
    trial.moving = trial.truth;
    for (mesh::Point& vertex : trial.moving.vertices) {
        for (double& coordinate : vertex) {
            coordinate += (seed % 2 == 0 ? 0.0005 : 0.001) * trial.diagonal * dice.gaussian();
        }
    }
    if (seed / 2 % 2 == 1) {
        trial.moving = with_debris(std::move(trial.moving), dice);
    }
    trial.away = dice.motion(trial.diagonal * scale, scale);
    trial.moving = transformed(std::move(trial.moving), trial.away);
    return trial;
}

} // namespace clbuf::test::trials
