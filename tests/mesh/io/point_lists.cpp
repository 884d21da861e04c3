#include "samples.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <clbuf/error.hpp>
#include <clbuf/mesh/read.hpp>
#include <clbuf/mesh/write.hpp>

#include <cmath>

using namespace clbuf::mesh;
using clbuf::test::tetrahedron::replaced;

namespace {

const std::vector<Point> listed_points{{1.5, -2.25, 3.125}, {1204.5, 5.5, 6}, {7.75, 8, -9.5}};
const std::string bare_list = "1.5,-2.25,3.125\n1204.5,5.5,6\n7.75,8,-9.5\n";

/// The list with a cell before each row, and another after it.
std::string list_with(std::array<std::string, 3> before, const std::string& after = "") {
    return before[0] + "1.5,-2.25,3.125" + after + "\n" + before[1] + "1204.5,5.5,6" + after + "\n" + before[2] +
           "7.75,8,-9.5" + after + "\n";
}

/// For each row, 1 for a point and 0 for a missing one.
std::string presence_in(const std::string& text) {
    std::string marks;
    for (const Point& p : parse_mesh(text, "a.csv").vertices) {
        marks += std::isnan(p[0]) && std::isnan(p[1]) && std::isnan(p[2]) ? '0' : '1';
    }
    return marks;
}

} // namespace

TEST_CASE("a point list is read with any separator, labels, index and further columns") {
    const std::string lists[] = {bare_list,
                                 "x,y,z\n" + bare_list,
                                 "V1,V2,V3\n" + bare_list,
                                 "Skull,,\n,,\n" + bare_list + ",,\n,,\n",
                                 "3\n" + list_with({}, ",-1204,255,0,17"),
                                 "//X,Y,Z,R\n3\n" + list_with({}, ",9"),
                                 "# vertex,x,y,z\n" + list_with({"5,", "2,", "9,"}),
                                 list_with({}, ","),
                                 list_with({}, ",fence post"),
                                 list_with({"1,", "2,", "3,"}),
                                 ",0,1,2\n" + list_with({"0,", "1,", "2,"}),
                                 list_with({"NA,", "left ear,", "chin,"}, ",0.5"),
                                 list_with({"LM,1,", "LM,2,", "LM,3,"}),
                                 "name,X,Y,Z\n-,mm,mm,mm\n" + list_with({"\"a,;\"\"\nb\",", "left ear,", "3,"}),
                                 "\"x\",\"y\",\"z\"\n" + list_with({"\"1\",", "\"2\",", "\"3\","}),
                                 "P,N,E,H\n7,-2.25,1.5,3.125\n9,5.5,1204.5,6\n4,8,7.75,-9.5\n",
                                 "Z_mm,x_mm,PosY,x\n3.125,0,-2.25,1.5\n6,0,5.5,1204.5\n-9.5,1,8,7.75\n"};
    for (const std::string& list : lists) {
        for (const std::string separator : {",", ", ", ";", "\t", "|", " ", " \t "}) {
            if (separator[0] == ' ' && (list.starts_with(',') || list.starts_with("Skull"))) {
                continue;
            }
            const std::string text = replaced(list, ",", separator);
            CAPTURE(text);
            CHECK(parse_mesh(text, "a.txt").vertices == listed_points);
            CHECK(parse_mesh(replaced(text, "\n", "\r"), "a.xyz").vertices == listed_points);
            CHECK(parse_mesh("\xef\xbb\xbf" + replaced(text, "\n", "\r\n"), "a.CSV").vertices == listed_points);
            if (separator[0] != ',') {
                CHECK(parse_mesh(replaced(text, ".", ","), "a.asc").vertices == listed_points);
            }
        }
    }
    for (const std::string text : {"2\n1.5 -2.25 3.125\n1204.5 5.5 6 # a note\n1\n\n+7.75 0.8D1 \xe2\x88\x92"
                                   "9.5",
                                   "# columns: y (m) x (m) z (m)\n-2.25 1.5 3.125\n5.5 1204.5 6\n8 7.75 -9.5\n",
                                   "\"1,5\",\"-2,25\",\"3,125\"\n\"1204,5\",\"5,5\",6\n\"7,75\",8,\"-9,5\"\n"}) {
        CHECK(parse_mesh(text, "a.pts").vertices == listed_points);
    }
    CHECK(parse_mesh("0 0 1.5 9\n1 0 2.5 9\n2 0 3.5 9\n", "grid.xyz").vertices[2] == Point{2, 0, 3.5});
}

TEST_CASE("a missing point keeps its row") {
    CHECK(presence_in("name,x,y,z\nm,,,\nb,1,2,3\n,,,\nc,NA,NA,NA\nd,1,#N/A,3\ne,1,2,3\nf,,,\n") == "010010");
    CHECK(presence_in("1,,,\n2,1.5,2.5,3.5\n3,?,?,?\n4,1.5,2.5,3.5\n") == "0101");
    CHECK(presence_in("x,y,z\n,,\n1,2,3\n\n,,\n1,2,3\n") == "0101");
    CHECK(presence_in("x\ty\tz\n?\t?\t?\n1\t\t3\n1\t2\t3\n#N/A\t2\t3\n") == "0010");
    std::string blank_pixels;
    for (int row = 0; row < 200; ++row) {
        blank_pixels += "nan nan nan 0 0 0\n";
    }
    CHECK(presence_in(blank_pixels + "1.5 2 3 0 0 0\n") == std::string(200, '0') + "1");
}

TEST_CASE("a point list that is damaged or unclear is refused with the cause") {
    const std::pair<std::string, std::string> faults[] = {
        {"x,y\n1,2\n", "three numbers"},
        {"x,y,gap\n" + bare_list, "no column is named z"},
        {"x1,y1,z1,x2\n" + list_with({}, ",1"), "both 'x1' and 'x2'"},
        {"lat,lon,alt\n" + bare_list, "latitude"},
        {"t,u,v,w\n" + list_with({}, ",1"), "which of 4 columns"},
        {list_with({"101,", "107,", "103,"}), "column 1 may hold x or the points' numbers"},
        {list_with({"1,1,", "1,2,", "2,1,"}), "column 1 may hold x"},
        {"1 10 20 30\n2 11 25 37\n", "column 1 may hold x"},
        {"1,5,2,25,3,125\n4,5,5,5,6,0\n", "decimal commas"},
        {"0,1,2\n" + bare_list, "the columns' numbers"},
        {"1,234;5;6\n", "thousands"},
        {"1.204;5,5;6\n", "thousands"},
        {replaced(bare_list, "1204", "1,204"), "line 2: expected 3 values, but found more"},
        {"x,y,z,\n" + replaced(list_with({}, ","), "1204", "1,204"), "line 3: expected 3 values"},
        {replaced(bare_list, "1204.5", "\"1,204.5\""), "line 2: expected a number for x, but found '1,204.5'"},
        {replaced(list_with({}, ",9"), "1204.5", "#DIV/0!"), "line 2: expected a number for x"},
        {"about " + bare_list, "line 1: 'about 1.5,-2.25,3.125' may be a title"},
        {"(1),(2),(3)\n" + bare_list, "may be a title"},
        {"a,,,\n" + list_with({"b,", "c,", "d,"}), "may be a title"},
        {list_with({"a,", "b,", "Total,"}), "line 3: the row 'Total'"},
        {list_with({"a,", "b,", "c,"}) + "\"d,1,2,3\n", "line 4: a quote is never closed"},
        {list_with({}, ",9") + "1,2,3", "line 4: expected 4 values, but found 3"},
        {"4\n" + bare_list, "declares 4 points, but holds 3"},
        {"nan nan nan\n", "every point is NaN"}};
    for (const auto& fault : faults) {
        CAPTURE(fault.first);
        clbuf::test::check_throws<clbuf::ArgumentError>([&] { parse_mesh(fault.first, "a.csv"); },
                                                        {"a.csv", fault.second});
    }
}

TEST_CASE("a large point list reads back exactly, with gaps between its rows [threads]") {
    Mesh cloud;
    for (int i = 0; i < 15000; ++i) {
        cloud.vertices.push_back({512345 + i / 7.0, 5412345 + std::sin(i), i * 1e-9});
    }
    const std::vector<float> gaps(cloud.vertices.size(), std::nanf(""));
    const clbuf::test::TempFolder folder;
    for (const std::string name : {"a.csv", "a.xyz"}) {
        write_mesh(folder.path() / name, cloud, {.values = {{"gap", gaps}}, .numbered = true});
        const MeshFile file = read_mesh_file(folder.path() / name);
        CHECK((file.mesh.vertices == cloud.vertices));
        CHECK(file.passed_over.front() == "'vertex'");
    }
    const std::string text = clbuf::test::read_file(folder.path() / "a.xyz");
    CHECK((parse_mesh(replaced(text, "\n777", "\n\n# a gap\n777"), "a.xyz").vertices == cloud.vertices));
    clbuf::test::check_throws<clbuf::ArgumentError>([&] { parse_mesh(text + "1 2,5 3 4 5\n", "a.xyz"); },
                                                    {"line 15002", "'2,5' has a comma"});
}
