// Reading mesh files from the page cache, beside Assimp.

#include "harness.hpp"
#include "reading_files.hpp"

#include <clbuf/mesh/read.hpp>
#include <clbuf/mesh/threads.hpp>

#include <spdlog/fmt/fmt.h>

#ifdef CLBUF_BENCH_ASSIMP
#include <assimp/Importer.hpp>
#include <assimp/scene.h>
#endif

#include <cmath>
#include <future>

namespace clbuf::bench {
namespace {

struct ReadingCase {
    const char* name;
    FileKind kind;
    std::optional<double> target;
};

void time_reading(const std::string& work, const mesh::Mesh& scan, const ReadingCase& format) {
    const ScratchFile file(scan, format.kind);
    const auto rate = [&](const std::function<void()>& read, const std::function<void()>& prepare) {
        return static_cast<double>(file_size(file.path())) / 1e3 /
               quantile(times_ms(read, {.at_least = 3}, prepare), 0.5);
    };
    mesh::Mesh found;
    Row row{.work = work, .unit = "MB/s", .target = format.target};
    row.value = rate([&] { found = mesh::read_mesh(file.path()); }, [&] { found = {}; });
    require(found.triangles.size() == scan.triangles.size() && std::abs(area(found) / area(scan) - 1) < 1e-5, work);
#ifdef CLBUF_BENCH_ASSIMP
    // With no post-processing, which would weld an STL's corners as clbuf does.
    Assimp::Importer importer;
    row.peer = "Assimp";
    row.peer_value = rate([&] { importer.ReadFile(file.path().string(), 0); }, [&] { importer.FreeScene(); });
    require(importer.GetScene() != nullptr && importer.GetScene()->mMeshes[0]->mNumFaces == scan.triangles.size(),
            "Assimp");
#endif
    // Either target is enough.
    if (row.target && row.value < *row.target) {
        row.target_speedup = 2;
    }
    report(row);
}

/// As `clbuf compare` does, while the driver starts. The target is for 16 cores.
void time_reading_two(const std::string& work, const mesh::Mesh& grid, FileKind kind) {
    const ScratchFile first(grid, kind);
    const ScratchFile second(grid, kind);
    std::array<mesh::Mesh, 2> found;
    const auto read_both = [&] {
        auto reading = std::async(std::launch::async, mesh::read_mesh, first.path());
        found = {mesh::read_mesh(second.path()), reading.get()};
    };
    Row row{.work = work, .value = quantile(times_ms(read_both, {.at_least = 3}, [&] { found = {}; }), 0.5)};
    row.target = mesh::thread_limit() >= 16 ? std::optional(250.0) : std::nullopt;
    require(found[0].triangles == grid.triangles && found[1].triangles == grid.triangles &&
                std::abs(area(found[0]) / area(grid) - 1) < 1e-5,
            work);
    report(row);
}

void run_reading(const Context& /*context*/) {
    const ReadingCase formats[] = {{"OBJ", FileKind::obj, 300},
                                   {"OFF", FileKind::off, 300},
                                   {"text PLY", FileKind::text_ply, 300},
                                   {"text STL", FileKind::text_stl, 300},
                                   {"binary PLY", FileKind::binary_ply, 1000},
                                   {"binary STL", FileKind::binary_stl, {}}};
    for (const unsigned level : {0, 2}) {
        const mesh::Mesh scan = skull_scan(level);
        for (const ReadingCase& format : formats) {
            if (const std::string work = fmt::format("read {}, L = {}", format.name, level); wanted(work)) {
                time_reading(work, scan, format);
            }
        }
    }
    if (const std::string work = "read two OBJ, 4.3 M each"; wanted(work)) {
        time_reading_two(work, wavy_grid(1467), FileKind::obj);
    }
    if (const std::string work = "read two binary PLY, 17 M each"; wanted(work)) {
        time_reading_two(work, wavy_grid(2917), FileKind::binary_ply);
    }
}

const Suite reading_suite("reading", run_reading);

} // namespace
} // namespace clbuf::bench
