#pragma once

#include <optional>
#include <string>

namespace clbuf::cli {

struct ConvertRequest {
    std::string in;
    std::string out;
    std::optional<std::string> transform;
    double factor = 1;
    std::optional<std::string> crop;
};

void run_convert(const ConvertRequest& request);

} // namespace clbuf::cli
