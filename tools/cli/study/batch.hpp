#pragma once

#include "requests.hpp"

#include <clbuf/mesh/batch_work.hpp>

namespace clbuf::cli {

using BatchWorkers = std::vector<std::unique_ptr<mesh::BatchWorker>>;

/// A request in the library's terms. Every rank of an MPI job makes the same one.
struct BatchJob {
    explicit BatchJob(BatchRequest asked);

    /// One worker on each device. They must not outlive the job.
    BatchWorkers workers_on(std::span<const Device> devices) const;

    BatchRequest request;
    /// The rows, then the file of --against, then that of --reference if it is none of those.
    std::vector<std::string> files;
    mesh::BatchOptions options;
};

/// Checks the outputs, runs the job on the workers that `hire` gives, and writes and prints the results.
void run_batch_job(const BatchJob& job, const std::function<BatchWorkers()>& hire);

} // namespace clbuf::cli
