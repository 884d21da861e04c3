#pragma once

#include "cli/mesh_files.hpp"

namespace clbuf::test {

/// Works inside the folder, so that the matrix has short names.
struct BatchFiles : MeshFiles {
    BatchFiles() { std::filesystem::current_path(folder.path()); }
    BatchFiles(const BatchFiles&) = delete;
    BatchFiles& operator=(const BatchFiles&) = delete;
    ~BatchFiles() {
        std::error_code ignored;
        std::filesystem::current_path(before, ignored);
    }

    std::string matrix(std::vector<std::string> arguments, const std::vector<std::string>& environment = {}) {
        arguments.insert(arguments.begin(), {"batch", "--out", "m.csv"});
        outcome = run_clbuf(arguments, environment);
        return read_file("m.csv");
    }

    std::filesystem::path before = std::filesystem::current_path();
    Outcome outcome{};
};

/// Hills with a swelling of that height in their middle.
inline mesh::Mesh swollen_hills(double height) {
    mesh::Mesh hills = shapes::hills(24);
    for (auto& [x, y, z] : hills.vertices) {
        z += height * std::exp(-30 * ((x - 0.5) * (x - 0.5) + (y - 0.5) * (y - 0.5)));
    }
    return hills;
}

} // namespace clbuf::test
