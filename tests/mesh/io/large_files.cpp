// Files of several chunks.

#include "samples.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/system.hpp"
#include "thread_limit.hpp"

#include <clbuf/error.hpp>
#include <clbuf/mesh/read.hpp>
#include <clbuf/os.hpp>

#include <thread>

using namespace clbuf::mesh;
using namespace clbuf::test;
using tetrahedron::bytes_of;
using tetrahedron::floats_of;
using tetrahedron::replaced;

namespace {

/// A ribbon in every format. Its vertices are in the order first met, as an STL's must be.
struct Ribbon {
    static constexpr std::uint32_t length = 30'000;
    Mesh mesh;
    std::string obj;
    std::string relative_obj;
    std::string rows;
    std::string bytes;
    std::string text_stl = "solid\n";
    std::string binary_stl = std::string(80, ' ') + bytes_of(length - 2);

    Ribbon() {
        std::vector<std::string> lines;
        for (std::uint32_t i = 0; i < length; ++i) {
            mesh.vertices.push_back({i + 0.125, 1.0 * (i % 2), 0});
            lines.push_back(std::to_string(i) + ".125 " + std::to_string(i % 2) + " 0\n");
            obj += "v " + lines[i];
            relative_obj += "v " + lines[i] + (i >= 2 ? "f -3 -2 -1\n" : "");
            rows += lines[i];
            bytes += floats_of(mesh.vertices[i]);
        }
        for (std::uint32_t i = 0; i + 2 < length; ++i) {
            const auto corners = [](std::uint32_t first) {
                return std::to_string(first) + ' ' + std::to_string(first + 1) + ' ' + std::to_string(first + 2) + '\n';
            };
            mesh.triangles.push_back({i, i + 1, i + 2});
            obj += "f " + corners(i + 1);
            rows += "3 " + corners(i);
            bytes += '\3' + bytes_of(mesh.triangles[i]);
            text_stl += "facet\nvertex " + lines[i] + "vertex " + lines[i + 1] + "vertex " + lines[i + 2] + "endloop\n";
            binary_stl += floats_of({}) + bytes.substr(std::size_t{12} * i, 36) + std::string(2, '\0');
        }
        text_stl += "endsolid\n";
    }

    static std::string ply_header(const std::string& encoding) {
        return replaced(replaced(tetrahedron::ply_header(encoding), "vertex 4", "vertex 30000"), "face 4",
                        "face 29998");
    }
    std::string off() const { return "OFF\n30000 29998\n" + rows; }
    std::string text_ply() const { return ply_header("ascii") + rows; }
    std::string binary_ply() const { return ply_header("binary_little_endian") + bytes; }
};

const Ribbon& ribbon() {
    static const Ribbon made;
    return made;
}

/// For large texts, which `replaced` would take long over.
std::string with_each(const std::string& text, char from, const std::string& to) {
    std::string result;
    for (const char c : text) {
        c == from ? result.append(to) : result.append(1, c);
    }
    return result;
}

void check_reads_as(const Mesh& wanted, const std::string& bytes, const std::string& name) {
    CAPTURE(name);
    const TempFolder folder;
    const auto path = folder.write(name, bytes);
    for (const unsigned limit : {1, 4}) {
        const ScopedThreadLimit threads(limit);
        const Mesh mesh = read_mesh(path);
        CHECK((mesh.vertices == wanted.vertices));
        CHECK((mesh.triangles == wanted.triangles));
    }
}

} // namespace

TEST_CASE("a large file reads the same on one thread and on several [threads]") {
    const Ribbon& files = ribbon();
    check_reads_as(files.mesh, files.obj, "a.obj");
    check_reads_as(files.mesh, files.relative_obj, "relative.obj");
    check_reads_as(files.mesh, files.off(), "a.off");
    check_reads_as(files.mesh, files.text_ply(), "text.ply");
    check_reads_as(files.mesh, files.binary_ply() + "\r\n", "binary.ply");
    check_reads_as(files.mesh, files.text_stl, "text.stl");
    check_reads_as(files.mesh, files.binary_stl, "binary.stl");
}

TEST_CASE("what spans lines or depends on earlier ones is not cut apart") {
    const Ribbon& files = ribbon();
    check_reads_as(files.mesh, with_each(files.obj, ' ', " \\\r\n"), "continued.obj");
    check_reads_as(files.mesh, with_each(files.obj, '\n', "\r"), "old_mac.obj");
    // Only the first number, 0,125, shows that these commas are decimal.
    check_reads_as(files.mesh, with_each(files.obj, '.', ","), "commas.obj");
    check_reads_as(files.mesh, with_each(files.off(), '\n', "\n# a remark\n\n"), "remarks.off");
    check_reads_as(files.mesh, Ribbon::ply_header("ascii") + with_each(files.rows, ' ', "\n"), "columns.ply");
    check_reads_as(files.mesh,
                   replaced(files.binary_ply(), "format", "comment " + std::string(20'000, '.') + "\nformat"),
                   "long_header.ply");
}

TEST_CASE("a binary PLY whose faces only seem to be of one size is read in order") {
    // A quad near the start and an edge at the end leave the file's size as it was.
    std::string bytes = ribbon().binary_ply();
    const std::size_t first_face = bytes.size() - 13 * ribbon().mesh.triangles.size();
    bytes.replace(bytes.size() - 13, 13, '\2' + bytes_of(0) + bytes_of(1));
    bytes.replace(first_face + 13, 13, '\4' + bytes_of(std::array{1, 2, 4, 3}));
    Mesh wanted = ribbon().mesh;
    wanted.triangles.pop_back();
    wanted.triangles[1] = {1, 2, 4};
    wanted.triangles.insert(wanted.triangles.begin() + 2, {1, 4, 3});
    check_reads_as(wanted, bytes, "mixed.ply");
}

TEST_CASE("missing points are found in any chunk [threads]") {
    const ScopedThreadLimit threads(4);
    const Mesh mesh = parse_mesh(replaced(replaced(ribbon().obj, " 29000.125", " nan"), " 9.125", " inf"), "a.obj");
    std::vector<Triangle> kept = ribbon().mesh.triangles;
    std::erase_if(kept, [](const Triangle& t) { return std::ranges::count(t, 9) + std::ranges::count(t, 29000) > 0; });
    CHECK((mesh.triangles == kept));
}

TEST_CASE("the first fault of a large file is named with its line or offset [threads]") {
    const ScopedThreadLimit threads(4);
    const auto check_refused = [](std::string bytes, const std::string& name, std::string_view message) {
        bytes = replaced(replaced(bytes, "25000.125", "25000.12x"), "29997 29998 29999", "1 2 x");
        check_throws<clbuf::ArgumentError>([&] { parse_mesh(bytes, name); }, {message});
    };
    check_refused(ribbon().obj, "a.obj", "line 25001: expected a number");
    check_refused(ribbon().off(), "a.off", "line 25003: expected a number");
    check_refused(ribbon().text_ply(), "a.ply", "line 25010: expected a number");
    check_refused(ribbon().text_stl, "a.stl", "line 124995: expected a number");
    const std::string binary = ribbon().binary_ply();
    check_refused(binary.substr(0, binary.size() - 4) + bytes_of(30'000), "a.ply",
                  "offset " + std::to_string(binary.size()) + ": vertex index 30000");
    check_refused(binary.substr(0, binary.size() - 1), "a.ply", "truncated");
}

TEST_CASE("a file that shrinks while it is read gives its mesh or an error") {
    const TempFolder folder;
    const std::string bytes = ribbon().binary_ply();
    for (int delay = 0; delay < 1000; delay += 50) {
        const auto path = folder.write("a.ply", bytes);
        const std::jthread cutter([&] {
            std::this_thread::sleep_for(std::chrono::microseconds(delay));
            resize_file(path, 1000);
        });
        try {
            const Mesh mesh = read_mesh(path);
            CHECK((mesh.triangles == ribbon().mesh.triangles));
        } catch (const clbuf::ArgumentError& error) {
            CHECK(std::string_view(error.what()).starts_with(path.string()));
        }
    }
}

// MinGW cannot make a file this large.
TEST_CASE("a file too large for memory is named" * doctest::skip(clbuf::test::on_windows)) {
    const TempFolder folder;
    for (const auto& path : {folder.write("huge.obj", tetrahedron::obj), folder.write("huge.stl", ""),
                             folder.write("huge.ply", tetrahedron::binary_ply(std::endian::little))}) {
        resize_file(path, std::uintmax_t{1} << 43);
        check_throws<clbuf::OutOfMemory>([&] { read_mesh(path); }, {path.string(), "too large"});
    }
}

TEST_CASE("free memory is the least that the machine and the control groups leave" *
          doctest::skip(clbuf::test::on_windows)) {
    const TempFolder root;
    root.write("proc/meminfo", "MemTotal: 900 kB\nMemAvailable: 100 kB\nSwapFree: 20 kB\n");
    CHECK(clbuf::os::free_memory(root.path()) == 120 * 1024);
    root.write("proc/self/cgroup", "1:name=systemd:/other\n0::/job/step\n");
    root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
    root.write("sys/fs/cgroup/job/memory.max", "5000\n");
    root.write("sys/fs/cgroup/job/memory.stat", "file 3000\nanon 1000\n");
    CHECK(clbuf::os::free_memory(root.path()) == 4000);
}
