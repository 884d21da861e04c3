#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clbuf::cli {

struct CompareRequest {
    std::string a;
    std::string b;
    bool as_json = false;
    bool aligns = false;
    bool scales = false;
    bool is_signed = false;
    std::optional<std::string> out;
    std::optional<std::string> image;
};

struct BatchRequest {
    std::vector<std::string> files;
    std::string out;
    std::optional<std::string> against;
    std::string measure = "mean";
    std::string by = "area";
    bool overlap_only = false;
};

void run_compare(const CompareRequest& request);
void run_batch(const BatchRequest& request);

} // namespace clbuf::cli
