#include "scan_report.hpp"

#include "../messages.hpp"

namespace clbuf::cli {

std::string alignment_heading() {
    return fmt::format("{:<16}{:>8}{:>9}{:>12}  {}\n", "alignment", "degrees", "inliers", "RMS", "file");
}

std::string alignment_line(const std::string& file, const std::optional<mesh::Alignment>& alignment) {
    if (!alignment) {
        return fmt::format("{:<45}  {}\n", "failed", printable(file));
    }
    return fmt::format("{:<16}{:>8.2f}{:>8.0f}%{:>12.4g}  {}\n", to_string(alignment->outcome),
                       alignment->transform.degrees(), 100 * alignment->inliers, alignment->rms, printable(file));
}

bool tell_failure(const std::string& file, const std::string& error, const std::optional<mesh::Alignment>& alignment) {
    if (!error.empty()) {
        tell("clbuf: " + printable(error.starts_with(file) ? error : file + ": " + error));
        return true;
    }
    if (alignment && !alignment->converged()) {
        tell(fmt::format("clbuf: {}: it did not align ({}), and is left out; clbuf compare --align says what to try",
                         printable(file), to_string(alignment->outcome)));
        return true;
    }
    return false;
}

} // namespace clbuf::cli
