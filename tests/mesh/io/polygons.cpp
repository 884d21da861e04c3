#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/error.hpp>
#include <clbuf/mesh/read.hpp>
#include <clbuf/mesh/topology.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <sstream>

using namespace clbuf::mesh;

namespace {

using Outline = std::vector<std::array<double, 2>>;

/// Reads the outline as one face, lying across the given axis.
Mesh read_polygon(const Outline& outline, std::size_t axis = 2) {
    std::ostringstream text;
    text.precision(17);
    std::string face = "f";
    for (std::size_t i = 0; i < outline.size(); ++i) {
        Point p{7, 7, 7};
        p[(axis + 1) % 3] = outline[i][0];
        p[(axis + 2) % 3] = outline[i][1];
        text << "v " << p[0] << ' ' << p[1] << ' ' << p[2] << '\n';
        face += ' ' + std::to_string(i + 1);
    }
    return parse_mesh(text.str() + face, "polygon.obj");
}

double shoelace_area(const Outline& outline) {
    double twice = 0;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const auto& next = outline[(i + 1) % outline.size()];
        twice += outline[i][0] * next[1] - outline[i][1] * next[0];
    }
    return std::abs(twice) / 2;
}

Outline star(std::size_t corners, double least_radius) {
    std::mt19937 random(1);
    Outline outline;
    for (std::size_t i = 0; i < corners; ++i) {
        const double radius = std::uniform_real_distribution(least_radius, 1.0)(random);
        const double angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(corners);
        outline.push_back({radius * std::cos(angle), radius * std::sin(angle)});
    }
    return outline;
}

} // namespace

TEST_CASE("concave polygons keep their area from any first corner, in any plane and direction") {
    const Outline dart{{0, 0}, {2, 1}, {4, 0}, {2, 4}};
    const Outline comb{{0, 0}, {3, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1},
                       {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
    const Outline keyhole{{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}};
    const Outline repeated{{0, 0}, {2, 1}, {2, 1}, {4, 0}, {2, 4}, {0, 0}};
    for (Outline outline : {dart, comb, keyhole, repeated, star(40, 0.1)}) {
        for (std::size_t turn = 0; turn < 2 * outline.size(); ++turn) {
            std::rotate(outline.begin(), outline.begin() + 1, outline.end());
            if (turn == outline.size()) {
                std::reverse(outline.begin(), outline.end());
            }
            const Mesh mesh = read_polygon(outline, turn % 3);
            CHECK(mesh.triangles.size() == outline.size() - 2);
            CHECK(area(mesh) == doctest::Approx(shoelace_area(outline)).epsilon(1e-12));
        }
    }
}

TEST_CASE("a polygon that crosses itself or has no area still gives a sheet") {
    for (const Outline& outline :
         {Outline{{0, 0}, {3, 2}, {3, 0}, {0, 1}, {5, 1}}, Outline{{0, 0}, {1, 0}, {2, 0}, {3, 0}}}) {
        CHECK(topology(clbuf::test::shared_context(), read_polygon(outline)).boundary_edges == outline.size());
    }
}

TEST_CASE("only polygons that are not star-shaped have a limit on their corners") {
    const auto bent = [](Outline outline) {
        for (auto& [x, y] : outline) {
            y += 5 * x * x;
        }
        return outline;
    };
    Outline rounded = star(30'000, 1);
    for (auto& [x, y] : rounded) {
        x = std::round(x * 1e6) / 1e6;
        y = std::round(y * 1e6) / 1e6;
    }
    for (const Outline& outline :
         {star(20'000, 0.9), bent(star(20'000, 1)), star(30'000, 1), star(30'000, 0.9), rounded}) {
        // A triangle that is turned over, however thin, would add to the area.
        CHECK(area(read_polygon(outline)) == doctest::Approx(shoelace_area(outline)).epsilon(1e-11));
    }
    clbuf::test::check_throws<clbuf::ArgumentError>([&] { read_polygon(bent(star(20'001, 1))); }, {"20001", "20000"});
}

TEST_CASE("a polygon that repeats another is cut into the same triangles, and keeps its own winding") {
    for (const std::string corners :
         {"v 0 0 0\nv 1 0 0\nv 1 1 0.3\nv 0 1 0\n", "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\n"}) {
        const Mesh alone = parse_mesh(corners + "f 1 2 3 4\n", "a.obj");
        const std::string twice = corners + corners + "f 1 2 3 4\nf ";
        for (const std::string repeat : {"5 6 7 8", "6 7 8 5", "8 5 6 7", "8 7 6 5", "7 6 5 8", "6 5 8 7"}) {
            const Mesh mesh = parse_mesh(twice + repeat, "a.obj");
            const bool is_reversed = repeat.find("7 6") != std::string::npos || repeat == "6 5 8 7";
            std::vector<Triangle> alike = alone.triangles;
            for (const auto [a, b, c] : alone.triangles) {
                alike.push_back(is_reversed ? Triangle{a + 4, c + 4, b + 4} : Triangle{a + 4, b + 4, c + 4});
            }
            CHECK(mesh.triangles == alike);
        }
    }
}
