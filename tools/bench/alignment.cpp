// How often alignment finds the right pose from an arbitrary one, and how soon, beside Open3D.

#include "../../tests/mesh/align/trials.hpp"
#include "../../tests/support/files.hpp"
#include "harness.hpp"
#include "python_peer.hpp"

#include <clbuf/mesh.hpp>

#include <spdlog/fmt/fmt.h>

#include <chrono>
#include <cstdlib>

namespace clbuf::bench {
namespace {

using namespace test::trials;

/// A pose is right if it leaves the vertices within this share of the diagonal of where they were cut.
constexpr double right_within = 0.01;
constexpr std::uint64_t seeds_for_each_mesh = 16;
/// The peer is slow, so it gets only the first few, which cover both noises, with and without debris.
constexpr std::uint64_t seeds_for_peer = 4;

struct TrialKind {
    std::string work;
    Cut cut;
    double target_percent;
};

/// The six standard meshes, or every file in the folder that CLBUF_TRIAL_MESHES names.
std::vector<mesh::Mesh> trial_meshes() {
    std::vector<std::filesystem::path> files;
    if (const char* const folder = std::getenv("CLBUF_TRIAL_MESHES")) {
        files.assign(std::filesystem::directory_iterator(folder), {});
        std::ranges::sort(files);
    } else {
        for (const char* const name : {"skull_lowres.obj", "hammer_scan.obj", "demosthenes_lowres.obj",
                                       "average_face.obj", "spot.obj", "featuretype.stl"}) {
            files.push_back(mesh_folder() / name);
        }
    }
    std::vector<mesh::Mesh> meshes(files.size());
    std::ranges::transform(files, meshes.begin(), [](const auto& file) { return mesh::read_mesh(file); });
    return meshes;
}

double percent(const std::vector<bool>& flags) {
    return 100.0 * static_cast<double>(std::ranges::count(flags, true)) / static_cast<double>(flags.size());
}

/// What is counted over all kinds of trial.
struct Totals {
    std::vector<bool> converged_wrongly;
    std::vector<double> job_ms, call_ms, peer_ms;
};

double ms_since(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void run_kind(const Context& context, const TrialKind& kind, std::span<const mesh::Mesh> meshes, std::uint64_t seed,
              Totals& totals) {
    const test::TempFolder folder;
    std::vector<bool> right;
    std::vector<bool> converged;
    std::vector<Trial> for_peer;
    std::vector<std::string> peer_words{"register"};
    for (const mesh::Mesh& whole : meshes) {
        for (std::uint64_t i = 0; i < seeds_for_each_mesh; ++i) {
            const Trial trial = make_trial(whole, kind.cut, seed++);
            const std::string stem = (folder.path() / std::to_string(for_peer.size())).string();
            write_mesh(stem + "-a.ply", trial.moving);
            write_mesh(stem + "-b.ply", trial.fixed);

            const auto start = std::chrono::steady_clock::now();
            const mesh::Mesh moving = mesh::read_mesh(stem + "-a.ply");
            const mesh::Mesh fixed = mesh::read_mesh(stem + "-b.ply");
            const auto call_start = std::chrono::steady_clock::now();
            const mesh::Alignment found = mesh::align(context, moving, fixed);
            totals.call_ms.push_back(ms_since(call_start));
            totals.job_ms.push_back(ms_since(start));

            right.push_back(trial.error(found.transform) < right_within);
            converged.push_back(found.converged());
            totals.converged_wrongly.push_back(found.converged() && !right.back());
            if (i < seeds_for_peer) {
                for_peer.push_back(trial);
                peer_words.insert(peer_words.end(), {stem, fmt::to_string(trial.diagonal)});
            }
        }
    }
    Row row{.work = kind.work + ": right", .value = percent(right), .unit = "%", .target = kind.target_percent};
    if (const auto peer = run_python_peer(peer_words)) {
        std::vector<bool> peer_right(for_peer.size());
        for (std::size_t i = 0; i < for_peer.size(); ++i) {
            const mesh::Transform found = mesh::read_transform(folder.path() / fmt::format("{}.txt", i));
            peer_right[i] = for_peer[i].error(found) < right_within;
        }
        row.peer = "Open3D";
        row.peer_value = percent(peer_right);
        totals.peer_ms.push_back(1e3 * peer->seconds);
    }
    report(row);
    report({.work = "  converged", .value = percent(converged), .unit = "%"});
}

void run_alignment(const Context& context) {
    const std::vector<TrialKind> kinds{{"whole onto whole", {}, 100},         {"50% piece", {0.5, 1}, 98},
                                       {"30% piece", {0.3, 1}, 98},           {"70% overlap", overlapping(0.7), 98},
                                       {"50% overlap", overlapping(0.5), 95}, {"30% overlap", overlapping(0.3), 70}};
    const std::vector<mesh::Mesh> meshes = trial_meshes();
    Totals totals;
    std::uint64_t seed = 7'000'000;
    for (const TrialKind& kind : kinds) {
        seed += 100'000;
        if (wanted(kind.work)) {
            run_kind(context, kind, meshes, seed, totals);
        }
    }
    if (totals.job_ms.empty()) {
        return;
    }
    report({.work = "converged in a wrong pose",
            .value = percent(totals.converged_wrongly),
            .unit = "in 100",
            .target = 1});
    const bool has_peer = !totals.peer_ms.empty();
    report({.work = "median time, files to pose",
            .value = quantile(totals.job_ms, 0.5),
            .peer = has_peer ? "Open3D, without reading" : "",
            .peer_value = has_peer ? quantile(totals.peer_ms, 0.5) : 0,
            .target_speedup = on(context, 3, {})});
    report({.work = "  the call alone", .value = quantile(totals.call_ms, 0.5), .target = on(context, {}, 30)});
    report({.work = "  its 95th percentile", .value = quantile(totals.call_ms, 0.95)});
}

const Suite alignment_suite("alignment", run_alignment, false);

} // namespace
} // namespace clbuf::bench
