#include "convert.hpp"

#include "../messages.hpp"
#include "../whole_file.hpp"

#include <clbuf/error.hpp>
#include <clbuf/mesh/crop.hpp>
#include <clbuf/mesh/read.hpp>
#include <clbuf/mesh/transform.hpp>
#include <clbuf/mesh/write.hpp>

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iostream>
#include <numeric>

namespace clbuf::cli {
namespace {

mesh::Bounds crop_box(std::string_view text) {
    std::array<double, 6> sides{};
    const char* at = text.data();
    const char* const end = at + text.size();
    for (double& side : sides) {
        const auto [next, error] = std::from_chars(std::find_if(at, end, [](char c) { return c != ' '; }), end, side);
        if (error != std::errc{} || (&side == &sides.back() ? next != end : next == end || *next != ',')) {
            reject<UsageError>("--crop {}: expected six numbers, X0,Y0,Z0,X1,Y1,Z1", text);
        }
        at = next == end ? end : next + 1;
    }
    return {{sides[0], sides[1], sides[2]}, {sides[3], sides[4], sides[5]}};
}

void check_convert_usage(const ConvertRequest& request, const std::optional<mesh::Bounds>& box) {
    if (!std::isnormal(request.factor) || request.factor < 0) {
        reject<UsageError>("--factor {}: expected a number above 0; a mirror takes a --transform", request.factor);
    }
    try {
        mesh::check_written_format(request.out);
        // Cropping nothing checks the box, before a large file is read.
        mesh::cropped({}, box.value_or(mesh::Bounds{}));
    } catch (const ArgumentError& error) {
        throw UsageError(error.what());
    }
    for (const std::string& input : {request.in, request.transform.value_or(request.in)}) {
        if (is_same_file(input, request.out)) {
            reject<UsageError>("{} would overwrite the input {}", request.out, input);
        }
    }
    require_writable(request.out);
}

std::size_t missing_points_in(const mesh::Mesh& mesh) {
    return std::ranges::count_if(mesh.vertices,
                                 [](const mesh::Point& p) { return !std::isfinite(p[0] + p[1] + p[2]); });
}

std::string in_words(std::size_t count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string size_in_words(std::size_t vertices, std::size_t triangles) {
    return triangles == 0
               ? in_words(vertices, "point", "points")
               : in_words(vertices, "vertex", "vertices") + " and " + in_words(triangles, "triangle", "triangles");
}

mesh::Mesh cropped_to_something(mesh::Mesh whole, const mesh::Bounds& box) {
    const mesh::Bounds extent = mesh::bounds(whole);
    const std::string_view unit = whole.triangles.empty() ? "point" : "whole triangle";
    mesh::Mesh part = mesh::cropped(std::move(whole), box);
    if (part.vertices.empty()) {
        const auto [low, high] = extent;
        reject("--crop: no {} lies within the box; after any --transform and --factor, the input spans "
               "{},{},{},{},{},{}",
               unit, low[0], low[1], low[2], high[0], high[1], high[2]);
    }
    return part;
}

} // namespace

void run_convert(const ConvertRequest& request) {
    const std::optional<mesh::Bounds> box = request.crop ? std::optional(crop_box(*request.crop)) : std::nullopt;
    check_convert_usage(request, box);
    const mesh::Transform move = request.transform ? mesh::read_transform(*request.transform) : mesh::Transform{};

    auto [mesh, left_out] = mesh::read_mesh_file(request.in);
    const std::size_t missing = missing_points_in(mesh);
    const std::string input_size = size_in_words(mesh.vertices.size(), mesh.triangles.size());
    if (missing > 0 && !mesh.triangles.empty()) {
        left_out.emplace_back("the faces at missing points");
    }
    if (request.transform || request.factor != 1) {
        mesh = mesh::transformed(std::move(mesh), mesh::Transform{.scale = request.factor} * move);
        if (missing_points_in(mesh) > missing) {
            reject("{}: the new coordinates are too large for double precision", request.in);
        }
    }
    if (box) {
        mesh = cropped_to_something(std::move(mesh), *box);
    }

    const bool is_list = mesh::is_point_list(request.out);
    const mesh::WriteLosses losses = mesh::write_mesh(request.out, mesh, {.vertices_only = is_list});
    if (is_list && !mesh.triangles.empty()) {
        left_out.emplace_back("the triangles");
    }
    if (losses.unused_vertices > 0) {
        left_out.push_back(in_words(losses.unused_vertices, "vertex", "vertices") + " that no triangle uses");
    }
    std::cout << printable(
                     fmt::format("{}: {}{}", request.in, input_size,
                                 missing > 0 ? ", with " + in_words(missing, "point", "points") + " missing" : ""))
              << '\n'
              << printable(fmt::format(
                     "{}: {}", request.out,
                     size_in_words(mesh.vertices.size() - losses.unused_vertices, is_list ? 0 : mesh.triangles.size())))
              << '\n';
    if (!left_out.empty()) {
        const auto add = [](std::string list, const std::string& item) { return std::move(list) + "; " + item; };
        tell("clbuf: left out: " + std::accumulate(left_out.begin() + 1, left_out.end(), left_out.front(), add));
    }
    if (losses.rounding > 0) {
        tell(fmt::format("clbuf: an STL's single precision changed coordinates by up to {:.2g}", losses.rounding));
    }
}

} // namespace clbuf::cli
