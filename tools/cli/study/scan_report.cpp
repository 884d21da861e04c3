#include "scan_report.hpp"

#include "../messages.hpp"

#include <clbuf/mesh/read.hpp>

#include <fstream>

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

void tell_if_other_units(const std::string& file, double size, const std::string& other_file, double other_size) {
    if (const std::optional<double> factor =
            size > 0 && other_size > 0 ? mesh::likely_unit_factor(other_size / size) : std::nullopt) {
        tell(fmt::format(
            "clbuf: {} is {:.3g} times the size of {}. If their units differ, rescale it with clbuf convert "
            "--factor {:.9g}",
            printable(file), size / other_size, printable(other_file), *factor));
    }
}

void spare_scan(const std::string& out, const std::function<bool(std::string_view start)>& is_own) {
    std::string start(1024, '\0');
    std::ifstream file(std::filesystem::path(out), std::ios::binary);
    start.resize(file.read(start.data(), std::ssize(start)).gcount());
    if (start.empty() || is_own(start)) {
        return;
    }
    try {
        mesh::read_mesh(out);
    } catch (const ArgumentError&) {
        return;
    }
    reject<UsageError>("--out {} would overwrite a scan. Name another file, or delete that one first", out);
}

} // namespace clbuf::cli
