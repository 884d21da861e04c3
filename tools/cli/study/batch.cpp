#include "batch.hpp"

#include "../compare/progress_bar.hpp"
#include "../messages.hpp"
#include "../whole_file.hpp"
#include "batch_report.hpp"
#include "matrix_picture.hpp"
#include "scan_report.hpp"

#include <clbuf/mesh/read.hpp>
#include <clbuf/selection.hpp>

#include <algorithm>
#include <iostream>
#include <map>
#include <set>

namespace clbuf::cli {
namespace {

/// Where each file's matrix goes: NAME.matrix.txt, with its number in the list first if several have one name.
std::vector<std::filesystem::path> transform_paths(const BatchJob& job, const std::filesystem::path& folder) {
    const auto name_of = [](const std::filesystem::path& file) { return file.filename().string(); };
    std::map<std::string, std::size_t> uses;
    std::set<std::filesystem::path> inputs;
    for (const std::string& file : job.files) {
        ++uses[lower_case(name_of(file))];
        std::error_code unreadable;
        inputs.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(file), unreadable));
    }
    create_directories(folder);
    std::vector<std::filesystem::path> paths;
    for (const std::string& file : job.files) {
        const std::string number = uses[lower_case(name_of(file))] > 1 ? fmt::format(".{}", paths.size() + 1) : "";
        const std::filesystem::path& path = paths.emplace_back(folder / (name_of(file) + number + ".matrix.txt"));
        if (inputs.contains(weakly_canonical(absolute(path)))) {
            reject<UsageError>("--save-transforms would overwrite the input {}", path.string());
        }
        require_writable(path);
    }
    return paths;
}

void save_transforms(const Matrix& matrix, std::span<const std::filesystem::path> paths) {
    for (std::size_t file = 0; file < paths.size(); ++file) {
        if (matrix.is_placed(file)) {
            mesh::write_transform(paths[file], matrix.member(file)->mesh.pose);
        } else {
            // An earlier run's matrix would pass for this one's.
            remove(paths[file]);
        }
    }
}

} // namespace

BatchJob::BatchJob(BatchRequest asked) : request(std::move(asked)), files(request.files) {
    if (request.against) {
        options = {.reference = files.size(), .from_reference = request.measure == "hausdorff"};
        files.push_back(*request.against);
    }
    if (request.aligns) {
        options.align.emplace();
    }
    if (request.reference) {
        options.align_to = std::ranges::find(files, *request.reference) - files.begin();
        if (options.align_to == files.size()) {
            files.push_back(*request.reference);
        }
    }
    options.by_area = request.by == "area";
    options.by_vertices = !options.by_area;
    options.finds_overlap = request.overlap_only;
    options.finds_maxima = options.by_area && (request.measure == "max" || request.measure == "hausdorff");
    options.finds_percentiles = request.measure == "median" || request.measure == "p95";
}

BatchWorkers BatchJob::workers_on(std::span<const Device> devices) const {
    BatchWorkers workers;
    for (const Device& device : devices) {
        const auto load = [this](std::size_t file) { return mesh::read_mesh(files.at(file)); };
        workers.push_back(mesh::make_batch_worker(Context({.device = device}), load, options));
    }
    return workers;
}

void run_batch_job(const BatchJob& job, const std::function<BatchWorkers()>& hire) {
    const BatchRequest& request = job.request;
    check_output("--out", request.out, {".csv"}, job.files);
    spare_scan(request.out, is_matrix_csv);
    if (request.image) {
        check_output("--image", *request.image, {".png"}, job.files);
    }
    const auto matrix_files = request.transforms_folder ? transform_paths(job, *request.transforms_folder)
                                                        : std::vector<std::filesystem::path>();

    Journal journal(request);
    Matrix matrix(job, journal);
    {
        ProgressBar bar;
        mesh::run_batch(hire(), job.files.size(), job.options, matrix, bar.monitor());
    }

    if (matrix.resumed() > 0) {
        tell(fmt::format("clbuf: {} of {} pairs came from {}", matrix.resumed(), matrix.measured(),
                         printable(journal.path().string())));
    }
    const std::size_t failures = tell_failures(matrix);
    std::cout << alignment_table(matrix);
    if (matrix.measured() == 0) {
        journal.discard();
        reject("no pair of files could be measured, so {} was not written", request.out);
    }
    write_whole(request.out, matrix_csv(matrix));
    save_transforms(matrix, matrix_files);
    if (request.image) {
        write_whole(*request.image, matrix_png(matrix));
    }
    std::cout << ranking(matrix) << std::flush;
    tell_if_apart(matrix);
    if (failures > 0) {
        // The journal stays, so that a run after they are mended measures only those.
        reject("{} of {} files failed, and {} has empty cells for them", failures, job.files.size(), request.out);
    }
    journal.discard();
}

void run_local_batch(const BatchRequest& request) {
    const BatchJob job(request);
    run_batch_job(job, [&] { return job.workers_on(select_devices()); });
}

} // namespace clbuf::cli
