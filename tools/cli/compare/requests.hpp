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

void run_compare(const CompareRequest& request);

} // namespace clbuf::cli
