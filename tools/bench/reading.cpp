// Reading mesh files from the page cache, beside Assimp.

#include "harness.hpp"
#include "reading_files.hpp"

#include <clbuf/mesh/read.hpp>

#include <spdlog/fmt/fmt.h>

#ifdef CLBUF_BENCH_ASSIMP
#include <assimp/Importer.hpp>
#include <assimp/scene.h>
#endif

#include <cmath>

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
}

const Suite reading_suite("reading", run_reading);

} // namespace
} // namespace clbuf::bench
