// Reading point clouds from the page cache, beside Open3D and NumPy, which also write the files.

#include "../../tests/support/files.hpp"
#include "harness.hpp"
#include "python_peer.hpp"

#include <clbuf/mesh/read.hpp>

#include <cmath>

namespace clbuf::bench {
namespace {

void time_cloud_file(const std::string& name, const std::vector<std::string>& peers) {
    const test::TempFolder folder;
    const std::filesystem::path file = folder.path() / name;
    const std::optional<PeerResult> written = run_python_peer({"write-cloud", file.string(), "1000000"});
    require(written.has_value(), "this suite needs CLBUF_BENCH_PYTHON");
    const auto is_right = [&](double mean) { return std::abs(mean - written.value_or(PeerResult{}).figure) < 1e-4; };

    mesh::Mesh cloud;
    Row row{.work = "read " + name};
    row.value = quantile(times_ms([&] { cloud = mesh::read_mesh(file); }, {}, [&] { cloud = {}; }), 0.5);
    double sum = 0;
    for (const auto& [x, y, z] : cloud.vertices) {
        sum += x + 2 * y + 3 * z;
    }
    require(is_right(sum / static_cast<double>(cloud.vertices.size())), name);
    for (const std::string& peer : peers) {
        const PeerResult result = run_python_peer({"read-cloud", file.string(), peer}).value_or(PeerResult{});
        require(is_right(result.figure), peer);
        row.peer = peer;
        row.peer_value = 1e3 * result.seconds;
        report(row);
    }
}

void run_cloud_files(const Context& /*context*/) {
    const std::pair<std::string, std::vector<std::string>> files[] = {
        {"cloud.xyz", {"Open3D", "loadtxt"}}, {"cloud.csv", {"loadtxt"}},     {"ascii.pcd", {"Open3D"}},
        {"binary.pcd", {"Open3D"}},           {"compressed.pcd", {"Open3D"}}, {"cloud.las", {"laspy"}}};
    for (const auto& [name, peers] : files) {
        if (wanted("read " + name)) {
            time_cloud_file(name, peers);
        }
    }
}

const Suite cloud_files_suite("cloud-files", run_cloud_files, false);

} // namespace
} // namespace clbuf::bench
