#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clbuf::cli {

struct BatchRequest {
    std::vector<std::string> files;
    std::string out;
    std::optional<std::string> against;
    std::string measure = "mean";
    std::string by = "area";
    bool overlap_only = false;
    bool aligns = false;
    std::optional<std::string> reference;
    std::optional<std::string> transforms_folder;
    std::optional<std::string> image;
};

struct AverageRequest {
    std::vector<std::string> files;
    std::string out;
    std::optional<std::string> reference;
    bool is_aligned = false;
    bool as_json = false;
    std::optional<std::string> image;
};

struct SymmetryRequest {
    std::string file;
    std::optional<double> tolerance;
    bool as_json = false;
    std::vector<std::string> outs;
    std::optional<std::string> image;
};

/// Runs a batch on this machine's devices.
void run_local_batch(const BatchRequest& request);
void run_average(const AverageRequest& request);
void run_symmetry(const SymmetryRequest& request);

} // namespace clbuf::cli
