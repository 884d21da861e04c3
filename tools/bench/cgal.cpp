#include "cgal.hpp"

#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Polygon_mesh_processing/distance.h>
#include <CGAL/Polygon_mesh_processing/orient_polygon_soup.h>
#include <CGAL/Polygon_mesh_processing/polygon_soup_to_polygon_mesh.h>
#include <CGAL/Surface_mesh.h>

namespace clbuf::bench {
namespace {

namespace processing = CGAL::Polygon_mesh_processing;
using CgalPoint = CGAL::Exact_predicates_inexact_constructions_kernel::Point_3;
using CgalMesh = CGAL::Surface_mesh<CgalPoint>;

CgalMesh converted(const mesh::Mesh& mesh) {
    std::vector<CgalPoint> points;
    points.reserve(mesh.vertices.size());
    for (const auto [x, y, z] : mesh.vertices) {
        points.emplace_back(x, y, z);
    }
    std::vector<mesh::Triangle> triangles = mesh.triangles;
    processing::orient_polygon_soup(points, triangles);
    CgalMesh result;
    processing::polygon_soup_to_polygon_mesh(points, triangles, result);
    return result;
}

} // namespace

std::function<double()> cgal_hausdorff(const mesh::Mesh& a, const mesh::Mesh& b, double error) {
    return [first = converted(a), second = converted(b), error] {
        return std::max(processing::bounded_error_Hausdorff_distance<CGAL::Sequential_tag>(first, second, error),
                        processing::bounded_error_Hausdorff_distance<CGAL::Sequential_tag>(second, first, error));
    };
}

} // namespace clbuf::bench
